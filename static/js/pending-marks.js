// Shows field marks as soon as the site has finished working them out.

import { pause, requestPage, updateRegions } from "./pages.js";

const isPending = (page) => page?.querySelector("[data-marks-pending]");
let watching = false;

export async function awaitMarks() {
  if (watching) return;
  watching = true;
  for (let wait = 1000; isPending(document); wait = Math.min(wait * 1.3, 15000)) {
    await pause(wait);
    const { page } = await requestPage(location.href).catch(() => ({}));
    if (page && isPending(document) && !isPending(page)) updateRegions(page, ["marks"]);
  }
  watching = false;
}

awaitMarks();
