// Three ways to a place: a town's name, a click on the map, or the browser's location.

import { partsOf } from "./dom.js";
import { suggest } from "./suggest.js";

const LOCATION_PROBLEMS = {
  1: "This site is not allowed to see your location. Search for a town or use the map instead.",
  2: "Your location could not be found. Search for a town or use the map instead.",
};

/** Calls `choose({latitude, longitude})`. */
export function startPlacePicker(root, choose) {
  const { town, locate, problem } = partsOf(root, "picker");

  suggest(town, {
    async find(text, signal) {
      const response = await fetch(`${town.dataset.source}?${new URLSearchParams({ q: text })}`, { signal });
      return (await response.json()).towns;
    },
    describe: ({ name }) => [name],
    choose,
    nothing: "No town of that name. Try a larger one nearby, or the map.",
  });

  root.addEventListener("place-chosen", ({ detail }) => choose(detail));

  locate.onclick = () => {
    problem.textContent = "";
    navigator.geolocation.getCurrentPosition(
      // Two decimals are about a kilometre: the exact position never leaves the browser.
      ({ coords }) => choose({ latitude: coords.latitude.toFixed(2), longitude: coords.longitude.toFixed(2) }),
      ({ code }) => (problem.textContent = LOCATION_PROBLEMS[code] ?? LOCATION_PROBLEMS[2]),
      { timeout: 15000, maximumAge: 600000 },
    );
  };
}
