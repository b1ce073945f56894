// Fetches a server-drawn page and moves its changed regions into this one, with no reload.

/** Resolves to `{page, url}` whatever the status, since refusals are drawn as pages too. */
export function requestPage(url, { body = null, onProgress = null } = {}) {
  return new Promise((resolve, reject) => {
    // Only XMLHttpRequest reports an upload's progress.
    const request = new XMLHttpRequest();
    request.open(body ? "POST" : "GET", url);
    request.responseType = "document";
    if (onProgress) request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onload = () => resolve({ page: request.response, url: request.responseURL, status: request.status });
    request.onerror = () => reject(new Error("The site cannot be reached. Check your connection and try again."));
    request.send(body);
  });
}

/** Replaces the contents of each `[data-region]` with its namesake's in `page`, keeping the focus. */
export function updateRegions(page, names = null) {
  const focused = document.activeElement.id;
  for (const region of document.querySelectorAll("[data-region]")) {
    const name = region.dataset.region;
    const fresh = page.querySelector(`[data-region="${name}"]`);
    if (fresh && (!names || names.includes(name))) region.replaceChildren(...fresh.childNodes);
  }
  document.getElementById(focused)?.focus({ preventScroll: true });
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
