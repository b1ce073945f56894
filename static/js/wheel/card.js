// The centre of the wheel: the selected bird's pictures, names, classification and song.

import { debounced, partsOf, reducedMotion } from "../dom.js";

const SETTLE_MS = 140;
const PICTURE_MS = 4500;
const GLIMPSE_MS = 110;

export class Card {
  #audio = new Audio();
  #settle = debounced((species) => this.#showDetails(species), SETTLE_MS);
  #lastGlimpse = 0;

  constructor(root, data, onLookAlikes) {
    Object.assign(this, { root, data, onLookAlikes, parts: partsOf(root, "card") });
    const { song, next } = this.parts;
    song.onclick = () => (this.#audio.paused ? this.#playNext() : this.#audio.pause());
    next.onclick = () => {
      clearInterval(this.cycling);
      this.#nextPicture();
    };
    this.#audio.onplay = this.#audio.onpause = () => {
      song.ariaPressed = String(!this.#audio.paused);
      if (this.#audio.paused) this.#showCaption();
    };
  }

  open() {
    this.parts.link.click();
  }

  /** What the wheel already knows is shown at once, and the rest when it comes to a stop. */
  show(species) {
    const { link, name, latin, order, family, subfamily, genus, caption, song, next } = this.parts;
    const ranks = this.data.ranks[species.ranks];
    this.species = species;
    this.pictures = [];
    clearInterval(this.cycling);
    this.#audio.pause();
    link.href = this.data.link.replace("SLUG", species.slug);
    name.textContent = species.name;
    latin.textContent = species.latin;
    [order.textContent, family.textContent, subfamily.textContent] = ranks;
    subfamily.parentElement.hidden = !ranks[2];
    genus.textContent = species.latin.split(" ")[0];
    caption.textContent = "";
    song.hidden = next.hidden = true;
    // A fast spin passes hundreds of birds, whose pictures nobody would see.
    if (performance.now() - this.#lastGlimpse > GLIMPSE_MS) {
      this.#lastGlimpse = performance.now();
      this.#showPicture({ url: species.picture, kind: species.kind });
    }
    this.#settle(species);
  }

  async #showDetails(species) {
    this.#showPicture({ url: species.picture, kind: species.kind });
    this.root.dispatchEvent(new CustomEvent("wheel-settled", { detail: species }));
    const response = await fetch(`${this.data.api}${species.code}/`).catch(() => null);
    const details = response?.ok && (await response.json());
    if (!details || species !== this.species) return;
    this.onLookAlikes(details.similar.filter(({ distance }) => distance !== null).map(({ code }) => code));
    this.recordings = details.recordings;
    const photos = details.photos.slice(0, 5).map((photo) => ({ ...photo, url: photo.thumbnail_url, kind: "photo" }));
    const plates = details.plates.filter(({ kind }) => kind === "composite" || !photos.length);
    this.pictures = [...photos, ...plates.map(({ url, plumage, caption }) => ({ url, kind: "plate", caption: plumage, credit: caption }))];
    this.parts.song.hidden = !this.recordings.length;
    this.parts.next.hidden = this.pictures.length < 2;
    if (this.pictures.length) this.#showPicture(this.pictures[0]);
    this.#showCaption();
    clearInterval(this.cycling);
    if (this.pictures.length > 1 && !reducedMotion.matches) {
      this.cycling = setInterval(() => this.root.offsetParent && this.#nextPicture(), PICTURE_MS);
    }
  }

  #nextPicture() {
    this.pictures.push(this.pictures.shift());
    this.#showPicture(this.pictures[0]);
    if (this.#audio.paused) this.#showCaption();
  }

  #showPicture({ url, kind }) {
    Object.assign(this.parts.picture, { src: url, className: kind });
  }

  #showCaption({ caption, credit } = this.pictures[0] ?? {}) {
    this.parts.caption.textContent = [caption, credit].filter(Boolean).join(" · ");
  }

  #playNext() {
    const recording = this.recordings.shift();
    this.recordings.push(recording);
    this.#audio.src = recording.url;
    this.#showCaption({ caption: recording.kind, credit: recording.credit });
    this.#audio.play().catch(({ name }) => name !== "AbortError" && this.#showCaption({ caption: "The recording could not be played." }));
  }
}
