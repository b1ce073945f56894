// The wheel: every species round a circle, with its tree inside and the selected bird at the centre.

import { Card } from "./card.js";
import { listen } from "./input.js";
import { layOut } from "./layout.js";
import { Motion } from "./motion.js";
import { paintNames } from "./names.js";
import { extentsOf, paintRim, paintTree } from "./rim.js";

const STYLE_VARIABLES = {
  ink: "--ink",
  soft: "--ink-soft",
  rule: "--rule",
  branch: "--rule-strong",
  accent: "--accent",
  serif: "--serif",
  sans: "--sans",
};

/** The wheel's data, or null once the stage says that it could not be fetched. */
export async function loadWheel(root) {
  try {
    const { columns, rows, ...data } = await (await fetch(root.dataset.source)).json();
    root.dataset.state = "ready";
    return { ...data, species: rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]]))) };
  } catch {
    root.dataset.state = "failed";
    return null;
  }
}

/** Its root fires `wheel-settled`, with the species as detail, when the turning stops. */
export class Wheel {
  selected = null;
  hovered = null;
  starred = new Set();

  constructor(root, data) {
    Object.assign(this, { root, data, extents: extentsOf(data.tree), canvas: root.querySelector("canvas") });
    this.motion = new Motion(0, () => this.#paint());
    this.card = new Card(root, data, (codes) => {
      this.starred = new Set(codes);
      this.motion.requestFrame();
    });
    this.canvas.ariaValueMax = data.species.length;
    listen(this);
    this.#fit();
    new ResizeObserver(() => this.#fit()).observe(this.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#fit());
  }

  indexAt(position) {
    const count = this.data.species.length;
    return ((Math.round(position) % count) + count) % count;
  }

  select(index) {
    this.motion.jumpTo(Math.max(index, 0));
  }

  turnTo(index) {
    const { position } = this.motion;
    this.motion.glideTo(Math.round(position + this.layout.lens.nearest(index - position)));
  }

  hover(index) {
    if (index === this.hovered) return;
    this.hovered = index;
    this.motion.requestFrame();
  }

  open() {
    this.card.open();
  }

  #fit() {
    const { canvas, root } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
    this.layout = layOut(width, height, this.data.species.length);
    root.style.setProperty("--hub-x", `${this.layout.x}px`);
    root.style.setProperty("--hub-radius", `${this.layout.treeInner}px`);
    const computed = getComputedStyle(root);
    this.style = Object.fromEntries(Object.entries(STYLE_VARIABLES).map(([key, name]) => [key, computed.getPropertyValue(name)]));
    this.motion.requestFrame();
  }

  #paint() {
    const { position } = this.motion;
    this.#setSelected(this.indexAt(position));
    const pen = this.canvas.getContext("2d");
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(this.layout.x, this.layout.y);
    const scene = { ...this, position };
    if (this.data.tree.length) paintTree(pen, scene);
    paintRim(pen, scene);
    paintNames(pen, scene);
  }

  #setSelected(index) {
    if (index === this.selected) return;
    const species = this.data.species[index];
    this.selected = index;
    this.starred = new Set();
    Object.assign(this.canvas, { ariaValueNow: index + 1, ariaValueText: species.name });
    this.card.show(species);
  }
}
