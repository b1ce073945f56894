// Choosing a place on a map. The server does the projecting.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP = 8;
const SHEET = 1000;

let asking = new AbortController();

export function choosePlaces() {
  document.addEventListener("click", ({ target, clientX, clientY }) => {
    const sheet = target.closest("[data-places]");
    if (!sheet) return;
    const toSheet = sheet.querySelector("[data-lines]").getScreenCTM().inverse();
    choose(sheet, new DOMPoint(clientX, clientY).matrixTransform(toSheet));
  });

  document.addEventListener("keydown", (event) => {
    const sheet = event.target.closest("[data-place-picker]");
    if (!sheet || !(event.key in ARROWS || event.key === "Enter")) return;
    event.preventDefault();
    const marked = sheet.querySelector("[data-marker]").transform.baseVal.consolidate()?.matrix;
    const [x, y] = marked ? [marked.e, marked.f] : [SHEET / 2, SHEET / 2];
    if (event.key === "Enter") return choose(sheet, { x, y });
    const [right, down] = ARROWS[event.key].map((way) => way * STEP * (event.shiftKey ? 5 : 1));
    mark(sheet, onSheet({ x: x + right, y: y + down }));
  });
}

async function choose(sheet, clicked) {
  const point = onSheet(clicked);
  const isPicker = "placePicker" in sheet.dataset;
  const charts = isPicker ? [] : [...document.querySelectorAll("[data-year-chart]")];
  const sheets = isPicker ? [sheet] : document.querySelectorAll(".range-map [data-places]");
  sheets.forEach((each) => mark(each, point));

  asking.abort();
  asking = new AbortController();
  try {
    const place = await (await ask(sheet.dataset.places, point)).json();
    announce(sheet, place);
    await Promise.all(charts.map((chart) => showYear(chart, place)));
    charts[0]?.scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (error.name === "AbortError") return;
    sheets.forEach((each) => each.querySelector("[data-marker]").setAttribute("visibility", "hidden"));
    for (const chart of charts) chart.textContent = "That place could not be looked up. Are you offline?";
  }
}

async function ask(address, query) {
  const response = await fetch(`${address}?${new URLSearchParams(query)}`, { signal: asking.signal });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

function announce(sheet, place) {
  for (const angle of ["latitude", "longitude"]) {
    const input = document.getElementById(sheet.dataset[`${angle}Input`]);
    if (input) input.value = place[angle];
  }
  sheet.dispatchEvent(new CustomEvent("place-chosen", { bubbles: true, detail: place }));
}

async function showYear(chart, { latitude, longitude }) {
  const response = await ask(chart.dataset.yearChart, { lat: latitude, lon: longitude, date: chart.dataset.date });
  chart.innerHTML = await response.text();
}

function mark(sheet, { x, y }) {
  const marker = sheet.querySelector("[data-marker]");
  marker.setAttribute("transform", `translate(${x} ${y})`);
  marker.removeAttribute("visibility");
}

function onSheet({ x, y }) {
  const within = (unit) => Math.round(10 * Math.min(Math.max(unit, 0), SHEET)) / 10;
  return { x: within(x), y: within(y) };
}
