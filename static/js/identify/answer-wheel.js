// The answer on the wheel: the candidates, labelled, among the birds that look like them.

/** Returns a function to call whenever the answer has changed. */
export function startAnswerWheel(root) {
  const stage = root.querySelector(".wheel");
  let [wheel, data, showing] = [null, null, false];

  async function refresh() {
    const candidates = [...root.querySelectorAll("[data-candidate]")].map(({ dataset }) => dataset);
    const onWheel = showing && candidates.length > 0;
    root.classList.toggle("on-wheel", onWheel);
    for (const button of root.querySelectorAll("[data-answer-view]")) {
      button.ariaPressed = String((button.dataset.answerView === "wheel") === onWheel);
    }
    if (!onWheel) return;
    const { Wheel, loadWheel } = await import("../wheel/wheel.js");
    data ??= await loadWheel(stage);
    if (!data) return;
    const notes = new Map(candidates.map(({ candidate, likelihood }) => [candidate, likelihood]));
    for (const species of data.species) species.note = notes.get(species.code);
    wheel ??= new Wheel(stage, { ...data, notesStandOut: true });
    wheel.select(data.species.findIndex(({ code }) => code === candidates[0].candidate));
  }

  root.addEventListener("click", async ({ target }) => {
    const button = target.closest("[data-answer-view]");
    if (!button) return;
    showing = button.dataset.answerView === "wheel";
    await refresh();
    if (showing) stage.scrollIntoView({ block: "nearest" });
  });
  return refresh;
}
