// Marking the eye, then the tail. A third click, or one on another outlined bird, starts again.

const HINTS = {
  none: "Click an eye to pick a bird.",
  eye: "Now the tip of its tail, if you can see it.",
  both: "To try another bird, click its eye.",
};

export function startPointing(viewer, form) {
  const { eye, tail } = form.elements;
  const undo = document.querySelector("#undo");
  const earlier = eye.value || tail.value ? [["", ""]] : [];

  function draw() {
    for (const { name, value } of [eye, tail]) {
      viewer.parts[name].setAttribute("d", value ? `M${value}h0` : "");
    }
    form.querySelector(".hint").textContent = HINTS[eye.value ? (tail.value ? "both" : "eye") : "none"];
    undo.disabled = !earlier.length;
  }

  function send(points) {
    [eye.value, tail.value] = points;
    draw();
    form.requestSubmit();
  }

  function mark(points) {
    earlier.push([eye.value, tail.value]);
    send(points);
  }

  viewer.onPoint = (point) => {
    const onAnother = viewer.isWithin(".other-bird", point) && !viewer.isWithin(".bird-box", point);
    mark(eye.value && !tail.value && !onAnother ? [eye.value, `${point}`] : [`${point}`, ""]);
  };
  undo.onclick = () => send(earlier.pop());
  viewer.parts.frame.addEventListener("keydown", ({ key }) => key === "Backspace" && undo.click());
  document.querySelector("#identification").addEventListener("click", (event) => {
    const otherBird = event.target.closest("button[name=eye]");
    if (!otherBird) return;
    event.preventDefault();
    mark([otherBird.value, ""]);
  });
  draw();
}
