// The weekly map. Its weeks are fetched when the reader first plays or scrubs; it never starts itself.

const WEEKS_PER_SECOND = 6;
const dark = matchMedia("(prefers-color-scheme: dark)");

export function animate(figure) {
  const canvas = figure.querySelector("canvas");
  const slider = figure.querySelector("input[type=range]");
  const play = figure.querySelector("[data-play]");
  const label = figure.querySelector("[data-week-name]");
  const names = slider.dataset.names.split("|");
  const picture = new ImageData(canvas.width, canvas.height);
  const area = canvas.width * canvas.height;
  let loading, shades, playing;
  let time = slider.valueAsNumber;

  async function ready() {
    try {
      shades = await (loading ??= fetchShades(figure.dataset.animation, area));
    } catch {
      loading = undefined;
      label.textContent = "The other weeks could not be loaded";
      return false;
    }
    figure.querySelector("picture")?.remove();
    canvas.hidden = false;
    return true;
  }

  /** Between two weeks, each pixel is part of the way from one shade to the other. */
  function paint() {
    const week = Math.floor(time);
    const [from, to] = [week * area, ((week + 1) % names.length) * area];
    const ramp = rampOf(figure);
    for (let pixel = 0; pixel < area; pixel++) {
      const shade = shades[from + pixel] + (time - week) * (shades[to + pixel] - shades[from + pixel]);
      const [low, high] = [ramp[Math.floor(shade)], ramp[Math.ceil(shade)]];
      for (let channel = 0; channel < 4; channel++) {
        picture.data[4 * pixel + channel] = low[channel] + (shade % 1) * (high[channel] - low[channel]);
      }
    }
    canvas.getContext("2d").putImageData(picture, 0, 0);
    slider.value = week;
    slider.ariaValueText = label.textContent = names[week];
  }

  function stop() {
    playing = cancelAnimationFrame(playing);
    play.textContent = "Play";
  }

  function advance(before) {
    playing = requestAnimationFrame((now) => {
      time = (time + (WEEKS_PER_SECOND * Math.min(now - (before ?? now), 100)) / 1000) % names.length;
      paint();
      advance(now);
    });
  }

  play.onclick = async () => {
    if (!(await ready())) return;
    if (playing) return stop();
    play.textContent = "Pause";
    advance();
  };
  slider.oninput = async () => {
    stop();
    time = slider.valueAsNumber;
    if (await ready()) paint();
  };
  dark.addEventListener("change", () => shades && paint());
}

/** Each week is sent as its change from the week before. */
async function fetchShades(address, area) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  const unzipped = new Response(response.body.pipeThrough(new DecompressionStream("gzip")));
  const shades = new Uint8Array(await unzipped.arrayBuffer());
  for (let index = area; index < shades.length; index++) shades[index] += shades[index - area];
  return shades;
}

/** The legend's colours, as [red, green, blue, alpha]. */
function rampOf(figure) {
  const swatches = figure.querySelector(`[data-ramp=${dark.matches ? "dark" : "light"}]`).children;
  return [...swatches].map((swatch) =>
    swatch.getAttribute("fill").padEnd(9, "f").match(/\w\w/g).map((pair) => parseInt(pair, 16)),
  );
}
