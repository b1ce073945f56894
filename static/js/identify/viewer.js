// The user's photo, with zoom, pan and rotation. It reports clicks in the upright photo's pixels.

import { partsOf } from "../dom.js";

const ZOOM_STEP = 1.6;
const GREATEST_ZOOM = 24;
const DRAG_THRESHOLD = 6; // screen pixels
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Viewer {
  zoom = 1;
  quarterTurns = 0;
  onPoint = () => {};

  constructor(root) {
    this.parts = partsOf(root, "viewer");
    const { frame, photo, zoomIn, zoomOut, rotate } = this.parts;
    [this.width, this.height] = [photo.width.baseVal.value, photo.height.baseVal.value];
    this.centre = { x: this.width / 2, y: this.height / 2 };
    this.cursor = { ...this.centre };
    zoomIn.onclick = () => this.zoomBy(ZOOM_STEP);
    zoomOut.onclick = () => this.zoomBy(1 / ZOOM_STEP);
    rotate.onclick = () => this.rotate();
    frame.addEventListener("keydown", (event) => this.#onKey(event));
    frame.addEventListener("wheel", (event) => this.#onScroll(event), { passive: false });
    this.#listenToPointers(frame);
    this.#draw();
  }

  zoomBy(factor, fixed = null) {
    const zoom = clamp(this.zoom * factor, 1, GREATEST_ZOOM);
    if (fixed) {
      const shrink = this.zoom / zoom;
      this.centre = { x: fixed.x + (this.centre.x - fixed.x) * shrink, y: fixed.y + (this.centre.y - fixed.y) * shrink };
    } else if (this.zoom === 1) {
      this.centre = this.#birdCentre();
    }
    this.zoom = zoom;
    this.#draw();
  }

  rotate() {
    this.quarterTurns = (this.quarterTurns + 1) % 4;
    this.#draw();
  }

  isWithin(outlines, [x, y]) {
    const boxes = [...this.parts.frame.querySelectorAll(outlines)].map((outline) => outline.getBBox());
    return boxes.some((box) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height);
  }

  #birdCentre() {
    const box = this.parts.frame.querySelector(".bird-box")?.getBBox();
    return box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : this.centre;
  }

  #inPhoto(x, y) {
    return new DOMPoint(x, y).matrixTransform(this.parts.scene.getScreenCTM().inverse());
  }

  #draw() {
    const { frame, scene, crosshair, zoomOut } = this.parts;
    const [across, down] = [this.width / this.zoom, this.height / this.zoom];
    const x = (this.centre.x = clamp(this.centre.x, across / 2, this.width - across / 2));
    const y = (this.centre.y = clamp(this.centre.y, down / 2, this.height - down / 2));
    this.cursor.x = clamp(this.cursor.x, x - across / 2, x + across / 2);
    this.cursor.y = clamp(this.cursor.y, y - down / 2, y + down / 2);
    const [wide, tall] = this.quarterTurns % 2 ? [down, across] : [across, down];
    frame.setAttribute("viewBox", `${-wide / 2} ${-tall / 2} ${wide} ${tall}`);
    scene.setAttribute("transform", `rotate(${this.quarterTurns * 90}) translate(${-x} ${-y})`);
    crosshair.setAttribute("d", `M0 ${this.cursor.y}H${this.width}M${this.cursor.x} 0V${this.height}`);
    frame.classList.toggle("zoomed", this.zoom > 1);
    zoomOut.disabled = this.zoom === 1;
  }

  #point({ x, y }) {
    if (x < 0 || y < 0 || x > this.width || y > this.height) return;
    this.onPoint([Math.min(Math.round(x), this.width - 1), Math.min(Math.round(y), this.height - 1)]);
  }

  // How far a movement on the screen goes in the photo, whatever its zoom and rotation.
  #stepInPhoto(across, down) {
    const [from, to] = [this.#inPhoto(0, 0), this.#inPhoto(across, down)];
    return { x: to.x - from.x, y: to.y - from.y };
  }

  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      const step = this.#stepInPhoto(...ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 2 : 16)));
      this.cursor = { x: this.cursor.x + step.x, y: this.cursor.y + step.y };
      this.centre = { ...this.cursor };
      this.#draw();
    } else if (event.key === "Enter" || event.key === " ") this.#point(this.cursor);
    else if (event.key === "+" || event.key === "=") this.zoomBy(ZOOM_STEP, this.cursor);
    else if (event.key === "-") this.zoomBy(1 / ZOOM_STEP, this.cursor);
    else if (event.key === "r") this.rotate();
    else return;
    event.preventDefault();
  }

  // A trackpad's pinch arrives as a scroll with Ctrl. Plain scrolling still moves the page.
  #onScroll(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    this.zoomBy(Math.exp(-clamp(event.deltaY, -40, 40) / 100), this.#inPhoto(event.x, event.y));
  }

  #listenToPointers(frame) {
    const pointers = new Map();
    const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
    let tap = null;

    frame.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      frame.setPointerCapture(event.pointerId);
      tap = pointers.size ? null : event;
      pointers.set(event.pointerId, event);
    });
    frame.addEventListener("pointermove", (event) => {
      const before = pointers.get(event.pointerId);
      if (!before || (tap && apart(event, tap) < DRAG_THRESHOLD)) return;
      tap = null;
      pointers.set(event.pointerId, event);
      const other = [...pointers.values()].find((pointer) => pointer !== event);
      if (other) return this.zoomBy(apart(event, other) / (apart(before, other) || 1), this.#inPhoto(other.x, other.y));
      const step = this.#stepInPhoto(event.x - before.x, event.y - before.y);
      this.centre = { x: this.centre.x - step.x, y: this.centre.y - step.y };
      this.#draw();
    });
    frame.addEventListener("pointerup", (event) => {
      if (pointers.delete(event.pointerId) && tap) this.#point(this.#inPhoto(event.x, event.y));
    });
    frame.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  }
}
