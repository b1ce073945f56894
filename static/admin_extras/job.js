// Keeps a running job's page up to date without reloading it.
async function refresh() {
  const shown = document.querySelector("[data-job-running]");
  if (!shown) return;
  try {
    const html = await (await fetch(location.href)).text();
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(shown.id);
    if (fresh && !fresh.isEqualNode(shown)) shown.replaceWith(fresh);
  } finally {
    setTimeout(refresh, 1500);
  }
}
setTimeout(refresh, 1000);
