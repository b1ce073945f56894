// A click on a range map moves the whole page, and its address, to that place.

import { requestPage, updateRegions } from "./pages.js";

addEventListener("place-chosen", async ({ detail }) => {
  const url = new URL(location.href);
  url.searchParams.set("lat", detail.latitude);
  url.searchParams.set("lon", detail.longitude);
  history.replaceState(null, "", url);
  const { page } = await requestPage(url).catch(() => ({}));
  if (page && location.href === url.href) updateRegions(page);
});
