// Paints the names round the rim: in full under the lens, and elsewhere only those that matter.

import { roomBeyondRim } from "./layout.js";
import { stamp, write } from "./lettering.js";

const SMALLEST_ROW = 10.5; // pixels; names packed closer than this cannot be read
const FAR_SIZE = 12;
const GAP = 9;
const TURN = 2 * Math.PI;

export function paintNames(pen, scene) {
  const taken = [];
  for (const label of labelsByImportance(scene)) {
    const angle = scene.layout.lens.angle(label.place - scene.position);
    const apart = (other) => Math.abs(angle - other - TURN * Math.round((angle - other) / TURN));
    const clearance = (FAR_SIZE + 1) / scene.layout.radius;
    const crowded = label.far && taken.some((other) => apart(other) < clearance);
    // A look-alike with no room for its name still gets its star.
    if (crowded && !label.starred) continue;
    taken.push(angle);
    paintLabel(pen, scene, angle, crowded ? { ...label, text: "★" } : label);
  }
}

function labelsByImportance({ layout, data, position, selected, hovered, starred, style }) {
  const near = [];
  const far = [];
  data.species.forEach(({ name, code, note }, place) => {
    const row = layout.lens.spacing(place - position) * layout.radius;
    const isStarred = starred.has(code);
    const isNoted = Boolean(note && data.notesStandOut);
    const standsOut = isStarred || isNoted || place === selected || place === hovered;
    const readable = row >= SMALLEST_ROW;
    if (!readable && !standsOut) return;
    const size = place === selected ? layout.selectedSize : Math.round(Math.min(17, row * 0.5 + 4.5));
    const label = {
      place,
      text: `${isStarred ? "★ " : ""}${note ? `${note} ` : ""}${name}`,
      size: readable ? size : FAR_SIZE,
      family: style.serif,
      weight: isNoted ? 700 : 400,
      color: standsOut ? style.accent : style.ink,
      starred: isStarred,
      far: !readable && place !== hovered,
    };
    (label.far ? far : near).push(label);
  });
  const landmarks = data.landmarks
    .filter(([place]) => layout.lens.spacing(place - position) * layout.radius < SMALLEST_ROW)
    .map(([place, text]) => ({ place, text, size: 11, family: style.sans, color: style.soft, far: true }));
  return [...near, ...far.sort((one, other) => other.weight - one.weight), ...landmarks];
}

function paintLabel(pen, { layout, position }, angle, label) {
  const room = roomBeyondRim(layout, angle) - GAP - 4;
  if (room < 2 * label.size) return;
  const leftward = Math.cos(angle) < 0;
  pen.save();
  pen.rotate(angle);
  pen.translate(layout.radius + GAP, 0);
  if (leftward) pen.rotate(Math.PI);
  (Number.isInteger(position) ? write : stamp)(pen, label, room, leftward);
  pen.restore();
}
