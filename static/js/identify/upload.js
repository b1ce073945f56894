// The identify page: sends the photo, then becomes the page of its answer.

import { partsOf } from "../dom.js";
import { requestPage, updateRegions } from "../pages.js";
import { showPhoto, startAnswer } from "./answer.js";
import { onPhotosChosen } from "./choosing.js";

const form = document.querySelector("#upload");
const { preview, stage, progress, problem } = partsOf(form, "upload");

function refusalOf(files) {
  const { maxPhotos, maxMegabytes } = form.dataset;
  if (files.length > maxPhotos) return `Send at most ${maxPhotos} photos of one bird at a time.`;
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  return bytes > maxMegabytes * 1e6 ? `Send at most ${maxMegabytes} MB at a time.` : "";
}

function onProgress(share) {
  progress.value = share;
  stage.textContent = share < 1 ? "Sending your photo…" : "Looking closely…";
}

async function send(files) {
  if (form.classList.contains("sending")) return;
  form.querySelector("[data-region]").replaceChildren();
  problem.textContent = refusalOf(files);
  if (problem.textContent) return;

  const body = new FormData();
  body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  for (const file of files) body.append("photo", file);
  Object.assign(preview, { hidden: true, onload: () => (preview.hidden = false), src: URL.createObjectURL(files[0]) });
  onProgress(0);
  form.classList.add("sending");
  try {
    const { page, url, status } = await requestPage(form.action, { body, onProgress });
    if (page?.querySelector("#identification")) return showAnswer(page, url);
    if (page?.querySelector("#upload")) updateRegions(page);
    else problem.textContent = `The site could not take the photo (error ${status}). Please try again.`;
  } catch (error) {
    problem.textContent = error.message;
  }
  form.classList.remove("sending");
}

function showAnswer(page, url) {
  const main = document.querySelector("main");
  history.pushState(null, "", url);
  addEventListener("popstate", () => location.reload());
  // The file itself is quicker and sharper than the site's copy, if the browser shows it as the site does.
  const photo = page.querySelector("[data-viewer=photo]");
  if (`${preview.naturalWidth}` === photo.getAttribute("width")) showPhoto(page, preview.src);
  document.title = page.title;
  main.replaceChildren(...page.querySelector("main").childNodes);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  startAnswer();
}

onPhotosChosen(form, send);
