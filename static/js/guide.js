// The home page: applies its controls at once, and starts the wheel when the wheel is on show.

import { Wheel, loadWheel } from "./wheel/wheel.js";

const controls = document.querySelector("#controls");
const stage = document.querySelector(".wheel");

// Offline, one kept page stands in for both views.
const view = new URLSearchParams(location.search).get("view");
for (const link of document.querySelectorAll("[data-view-link]")) {
  if (link.dataset.viewLink !== view) continue;
  link.ariaCurrent = "true";
  document.querySelector(".guide").dataset.view = controls.elements.view.value = view;
}

function submitTidily() {
  // Today is left out, so that a bookmark of "here and now" stays now.
  const filled = [...new FormData(controls)].filter(([, value]) => value && value !== controls.dataset.today);
  location.search = new URLSearchParams(filled);
}

controls.addEventListener("change", ({ target }) => {
  // A date field reports a change at each digit typed, so typing waits for Enter or for leaving it.
  if (target.type === "date" && target.dataset.typed) target.onblur = () => controls.requestSubmit();
  else controls.requestSubmit();
});
controls.addEventListener("keydown", ({ target }) => (target.dataset.typed = "yes"));
controls.addEventListener("submit", (event) => {
  event.preventDefault();
  submitTidily();
});
// Back restores the controls as they were left, which is not what that page shows.
addEventListener("pageshow", () => setTimeout(() => controls.reset()));

function rememberInAddress({ detail: { code } }) {
  const withBird = (address) => {
    const url = new URL(address);
    url.searchParams.set("bird", code);
    return url;
  };
  controls.elements.bird.value = code;
  for (const link of document.querySelectorAll("[data-view-link]")) link.href = withBird(link.href);
  history.replaceState(null, "", withBird(location.href));
}

async function startWheel() {
  const data = await loadWheel(stage);
  if (!data) return;
  const indexOf = (wanted) => data.species.findIndex(({ code }) => code === wanted);
  const asked = indexOf(new URLSearchParams(location.search).get("bird"));
  stage.addEventListener("wheel-settled", rememberInAddress);
  new Wheel(stage, data).select(asked < 0 ? indexOf(data.first) : asked);
}

if (stage) {
  const whenShown = new ResizeObserver(() => {
    if (!stage.offsetParent) return;
    whenShown.disconnect();
    startWheel();
  });
  whenShown.observe(stage);
}
