// Writes one line of text outward from x = 0, or up to it when `leftward`, in no more than `room`.

const STAMP_SIZE = 17;
const MOST_STAMPS = 250;
const stamps = new Map();

const fontOf = ({ weight = 400, family }, size) => `${weight} ${size}px ${family}`;

/** Crisp, but slow when turned, since each letter is drawn afresh at each new angle. */
export function write(pen, label, room, leftward) {
  const { text, size, color } = label;
  Object.assign(pen, { font: fontOf(label, size), fillStyle: color, textBaseline: "middle", textAlign: leftward ? "right" : "left" });
  // A name that is only slightly too long is narrowed by fillText, not cut.
  const share = (room * 1.12) / pen.measureText(text).width;
  const shown = share >= 1 ? text : `${text.slice(0, Math.floor(text.length * share) - 2).trimEnd()}…`;
  pen.fillText(shown, 0, 0, room);
}

/** Quick, from a kept picture of the text. For a wheel in motion. */
export function stamp(pen, label, room, leftward) {
  const picture = pictureOf(label);
  const scale = label.size / STAMP_SIZE / devicePixelRatio;
  const [width, height] = [Math.min(picture.width * scale, room), picture.height * scale];
  pen.drawImage(picture, 0, 0, width / scale, picture.height, leftward ? -width : 0, -height / 2, width, height);
}

function pictureOf(label) {
  const font = fontOf(label, STAMP_SIZE * devicePixelRatio);
  const key = `${font}${label.color}${label.text}`;
  const picture = stamps.get(key) ?? draw(label, font);
  stamps.delete(key);
  stamps.set(key, picture);
  if (stamps.size > MOST_STAMPS) stamps.delete(stamps.keys().next().value);
  return picture;
}

function draw({ text, color }, font) {
  const picture = new OffscreenCanvas(1, Math.ceil(1.3 * STAMP_SIZE * devicePixelRatio));
  const pen = Object.assign(picture.getContext("2d"), { font });
  picture.width = Math.ceil(pen.measureText(text).width) + 1;
  Object.assign(pen, { font, fillStyle: color, textBaseline: "middle" }).fillText(text, 0, picture.height / 2);
  return picture.transferToImageBitmap();
}
