// Turns the wheel by drag, touch, scroll and keys.

import { reducedMotion } from "../dom.js";

const DRAG_THRESHOLD = 5; // pixels
const FLING_MS = 160;
const SCROLL_PIXELS_PER_SPECIES = 40;
const KEY_STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, PageDown: 10, PageUp: -10 };

export function listen(wheel) {
  listenToPointer(wheel);
  listenToScroll(wheel);
  listenToKeys(wheel);
}

function listenToPointer(wheel) {
  const { canvas, motion } = wheel;
  let drag = null;

  function pointedAt({ offsetX, offsetY }) {
    const { x, y, lens, treeInner } = wheel.layout;
    const offset = lens.offsetAt(Math.atan2(offsetY - y, offsetX - x));
    return { offset, onRim: Math.hypot(offsetX - x, offsetY - y) > treeInner };
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    drag = { start: event, offset: pointedAt(event).offset, time: event.timeStamp, speed: 0, moved: false };
  });

  canvas.addEventListener("pointermove", (event) => {
    const { offset, onRim } = pointedAt(event);
    if (!drag) return wheel.hover(onRim ? wheel.indexAt(motion.position + offset) : null);
    drag.moved ||= Math.hypot(event.x - drag.start.x, event.y - drag.start.y) > DRAG_THRESHOLD;
    if (!drag.moved) return;
    const step = wheel.layout.lens.nearest(drag.offset - offset);
    const speed = step / Math.max(8, event.timeStamp - drag.time);
    Object.assign(drag, { offset, time: event.timeStamp, speed: (drag.speed + speed) / 2 });
    wheel.hover(null);
    motion.jumpTo(motion.position + step);
  });

  canvas.addEventListener("pointerup", (event) => {
    const { offset, onRim } = pointedAt(event);
    if (drag?.moved) {
      const flung = event.timeStamp - drag.time < 80 && !reducedMotion.matches;
      motion.glideTo(Math.round(motion.position + (flung ? drag.speed * FLING_MS : 0)));
    } else if (drag && onRim) {
      const index = wheel.indexAt(motion.position + offset);
      if (index === wheel.selected) wheel.open();
      else wheel.turnTo(index);
    }
    drag = null;
  });

  canvas.addEventListener("pointercancel", () => {
    drag = null;
    motion.glideTo(Math.round(motion.position));
  });
  canvas.addEventListener("pointerleave", () => wheel.hover(null));
}

function listenToScroll({ root, motion }) {
  let spare = 0;
  const onScroll = (event) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    const inPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    spare += event.deltaY / (inPixels ? SCROLL_PIXELS_PER_SPECIES : 1);
    motion.glideTo(Math.round(motion.target) + Math.trunc(spare));
    spare %= 1;
  };
  root.addEventListener("wheel", onScroll, { passive: false });
}

function listenToKeys(wheel) {
  const { canvas, motion } = wheel;
  addEventListener("keydown", (event) => {
    const unfocused = event.target === document.body && canvas.offsetParent;
    if (!(event.target === canvas || unfocused) || event.altKey || event.metaKey || event.ctrlKey) return;
    if (event.key in KEY_STEPS) motion.glideTo(Math.round(motion.target) + KEY_STEPS[event.key]);
    else if (event.key === "Home") wheel.turnTo(0);
    else if (event.key === "End") wheel.turnTo(wheel.data.species.length - 1);
    else if (event.key === "Enter") wheel.open();
    else return;
    event.preventDefault();
  });
}
