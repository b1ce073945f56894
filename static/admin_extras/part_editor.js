// Drags a photo's box and parts. Both are kept, in the photo's pixels, in the form's hidden fields.
document.addEventListener("DOMContentLoaded", () => {
  const editor = document.querySelector(".part-editor");
  const boxField = document.getElementById("id_box");
  const partsField = document.getElementById("id_parts");
  if (!editor || !boxField) return;

  const svg = editor.querySelector("svg");
  const { width, height } = svg.viewBox.baseVal;
  const boxTick = editor.querySelector("[data-mark=box]");
  const partTicks = [...editor.querySelectorAll("[data-part]")];
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  let box = JSON.parse(boxField.value || "null");
  let parts = JSON.parse(partsField.value || "null") ?? {};

  const within = (value, low, high) => Math.round(Math.min(Math.max(value, low), high) * 10) / 10;
  const screenPixel = () => 1 / svg.getScreenCTM().a;

  function add(parent, tag, attributes = {}) {
    const element = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return parent.appendChild(element);
  }

  // `position` gives the handle's point, or nothing while it is hidden; `move` sets it.
  function addHandle(name, className, position, move) {
    const group = add(svg, "g", { class: className, tabindex: 0, role: "button", "aria-label": name });
    add(group, "circle", { r: 14, class: "reach" });
    add(group, "circle", { r: 6 });
    if (className === "part") add(group, "text", { x: 10, y: 4 }).textContent = name;
    const moveTo = (x, y) => {
      move(within(x, 0, width), within(y, 0, height));
      changed();
    };
    group.addEventListener("pointerdown", (event) => group.setPointerCapture(event.pointerId));
    group.addEventListener("pointermove", (event) => {
      if (!group.hasPointerCapture(event.pointerId)) return;
      const toPhoto = svg.getScreenCTM().inverse();
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPhoto);
      moveTo(x, y);
    });
    group.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const step = screenPixel() * (event.shiftKey ? 20 : 2);
      moveTo(...position().map((value, axis) => value + step * ARROWS[event.key][axis]));
    });
    return { group, position };
  }

  function addCorner(name, right, bottom) {
    const position = () => box && [box[0] + right * box[2], box[1] + bottom * box[3]];
    return addHandle(`${name} corner of the box`, "corner", position, (x, y) => {
      const resize = (start, length, isEnd, to) => {
        const low = isEnd ? start : Math.min(to, start + length - 1);
        const high = isEnd ? Math.max(to, start + 1) : start + length;
        return [low, high - low];
      };
      const [left, wide] = resize(box[0], box[2], right, x);
      const [top, tall] = resize(box[1], box[3], bottom, y);
      box = [left, top, wide, tall];
    });
  }

  const outline = add(svg, "rect");
  const handles = [
    addCorner("Top left", 0, 0),
    addCorner("Top right", 1, 0),
    addCorner("Bottom left", 0, 1),
    addCorner("Bottom right", 1, 1),
    ...partTicks.map(({ dataset: { part } }) =>
      addHandle(part, "part", () => parts[part], (x, y) => (parts[part] = [x, y])),
    ),
  ];

  function draw() {
    boxTick.checked = Boolean(box);
    for (const tick of partTicks) tick.checked = tick.dataset.part in parts;
    ["x", "y", "width", "height"].forEach((name, i) => outline.setAttribute(name, box?.[i] ?? 0));
    for (const { group, position } of handles) {
      const point = position();
      group.setAttribute("display", point ? "inline" : "none");
      if (point) group.setAttribute("transform", `translate(${point}) scale(${screenPixel()})`);
    }
  }

  function changed() {
    boxField.value = JSON.stringify(box);
    partsField.value = JSON.stringify(Object.keys(parts).length ? parts : null);
    draw();
  }

  boxTick.addEventListener("change", () => {
    box = boxTick.checked ? [width / 5, height / 5, width * 0.6, height * 0.6] : null;
    changed();
  });
  partTicks.forEach((tick, index) =>
    tick.addEventListener("change", () => {
      // New parts land on a grid, so that none hides another.
      const [x, y, wide, tall] = box ?? [0, 0, width, height];
      const [column, row] = [1 + (index % 4), 1 + Math.floor(index / 4)];
      if (tick.checked) parts[tick.dataset.part] = [x + (wide * column) / 5, y + (tall * row) / 4];
      else delete parts[tick.dataset.part];
      changed();
    }),
  );
  editor.querySelector("[data-clear]").addEventListener("click", () => {
    [box, parts] = [null, {}];
    changed();
  });
  new ResizeObserver(draw).observe(svg);
  draw();
});
