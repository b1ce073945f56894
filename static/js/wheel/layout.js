// Where the wheel sits on its canvas. The selection is at three o'clock, where names read level.

import { makeLens } from "./lens.js";

const SELECTED_ROW = 27; // pixels between names at the selection
const SMALLEST_RADIUS = 250;
const NARROW = 560; // wheel.css moves the centre card out of the wheel below this width

export function layOut(width, height, count) {
  const narrow = width < NARROW;
  const nameRoom = narrow ? 215 : Math.min(290, width * 0.33);
  const margin = count < 170 ? 112 : 84;
  const radius = Math.max(SMALLEST_RADIUS, Math.min(height / 2 - margin, (width - nameRoom - margin) / 2));
  const band = Math.round(radius * 0.075);
  return {
    width,
    selectedSize: nameRoom < 250 ? 19 : 22,
    x: Math.min(width / 2 - (nameRoom - margin) / 4, width - nameRoom - radius),
    y: height / 2,
    radius,
    treeOuter: radius - band - 3,
    treeInner: radius * 0.63,
    band,
    lens: makeLens(count, SELECTED_ROW / radius),
  };
}

/** How far a name can run from the rim in this direction before it leaves the canvas. */
export function roomBeyondRim({ width, x, y, radius }, angle) {
  const [across, down] = [Math.cos(angle), Math.sin(angle)];
  const toSide = (across > 0 ? width - x : x) / Math.abs(across);
  // A wheel that is taller than its canvas simply runs off it.
  const toEnd = radius > y - 30 ? Infinity : y / Math.abs(down);
  return Math.min(toSide, toEnd) - radius;
}
