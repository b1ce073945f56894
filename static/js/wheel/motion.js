// The wheel's position, counted in species, and its glide toward where it was sent.

import { reducedMotion } from "../dom.js";

const GLIDE_MS = 90;

export class Motion {
  #frame = null;

  constructor(position, onFrame) {
    this.position = this.target = position;
    this.onFrame = onFrame;
  }

  glideTo(target) {
    this.target = target;
    if (reducedMotion.matches) this.position = target;
    this.requestFrame();
  }

  jumpTo(position) {
    this.position = this.target = position;
    this.requestFrame();
  }

  requestFrame(since = performance.now()) {
    this.#frame ??= requestAnimationFrame((now) => {
      this.#frame = null;
      const remaining = (this.target - this.position) * Math.exp(-Math.max(0, now - since) / GLIDE_MS);
      this.position = Math.abs(remaining) < 0.005 ? this.target : this.target - remaining;
      if (this.position !== this.target) this.requestFrame(now);
      this.onFrame();
    });
  }
}
