// The page of an answer: waits for it, and sends the owner's changes without a reload.

import { pause, requestPage, updateRegions } from "../pages.js";
import { awaitMarks } from "../pending-marks.js";
import { startPlaceDialog } from "./place-dialog.js";
import { startPointing } from "./pointing.js";
import { startAnswerWheel } from "./answer-wheel.js";
import { Viewer } from "./viewer.js";

const PHOTOS = "[data-viewer=photo], .your-bird image";

export function showPhoto(page, url) {
  for (const photo of page.querySelectorAll(PHOTOS)) photo.setAttribute("href", url);
}

export function startAnswer() {
  const root = document.querySelector("#identification");
  const problem = root.querySelector("#answer-problem");
  const viewer = new Viewer(root.querySelector(".viewer"));
  const photoUrl = viewer.parts.photo.getAttribute("href");
  const refreshWheel = startAnswerWheel(root);
  const isPending = (page) => page.querySelector("[data-answer-pending]");
  let changes = Promise.resolve();

  async function settled(page) {
    while (isPending(page)) {
      const response = await fetch(`${root.dataset.api}?wait=2`);
      if (response.ok && (await response.json()).status === "pending") await pause(200);
      else page = await fetchAnswer();
    }
    return page;
  }

  async function fetchAnswer(body) {
    const { page, status } = await requestPage(location.pathname, { body });
    const refusal = page?.querySelector("#identification .refusal");
    if (refusal) throw new Error(refusal.textContent);
    if (page?.querySelector("#identification")) return page;
    throw new Error(status === 404 ? "This photo has been deleted." : `That did not work (error ${status}). Please try again.`);
  }

  // Changes go one after another, so that the last one made is the last one shown.
  function show(getPage) {
    changes = changes.then(async () => {
      root.ariaBusy = "true";
      problem.textContent = "";
      try {
        const page = await settled(await getPage());
        document.title = page.title;
        showPhoto(page, photoUrl);
        updateRegions(page);
        showPhoto(root, photoUrl);
        root.querySelector("#announcement").textContent = root.querySelector(".verdict").innerText;
        refreshWheel();
        awaitMarks();
      } catch (error) {
        problem.textContent = error instanceof TypeError ? "The connection was lost. Reload to see the answer." : error.message;
      }
      root.ariaBusy = "false";
    });
  }

  // A busy site may not have drawn the picture yet.
  let triesLeft = 10;
  viewer.parts.photo.addEventListener("error", () => {
    if (!root.querySelector("[data-answer-failed]") && triesLeft-- > 0) setTimeout(showPhoto, 1000, root, photoUrl);
  });

  root.addEventListener("pointerdown", () => (problem.textContent = ""));
  root.addEventListener("submit", (event) => {
    if (!event.target.matches("[data-change]")) return;
    event.preventDefault();
    const body = new FormData(event.target, event.submitter);
    show(() => fetchAnswer(body));
  });

  if (root.querySelector("#pointing")) {
    startPointing(viewer, root.querySelector("#pointing"));
    startPlaceDialog(root);
  }
  if (isPending(document)) show(() => document);
}

if (document.querySelector("#identification")) startAnswer();
