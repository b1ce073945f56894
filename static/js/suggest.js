// A search field that suggests as you type, after the ARIA combobox pattern.

import { debounced, element } from "./dom.js";

/** `find(text, signal)` gives the choices, `describe(choice)` their contents, `choose` acts on one. */
export function suggest(input, { find, describe, choose, nothing }) {
  const list = element("ul", { id: `${input.id}-choices`, className: "suggestions", role: "listbox", hidden: true });
  list.ariaLabel = "Suggestions";
  input.after(list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  let [choices, active, answer, request] = [[], -1, null, new AbortController()];

  function setOpen(open) {
    list.hidden = !open;
    input.ariaExpanded = String(open);
    highlight(-1);
  }

  function highlight(index) {
    active = index;
    [...list.children].forEach((option, at) => (option.ariaSelected = String(at === index)));
    if (index < 0) return input.removeAttribute("aria-activedescendant");
    input.setAttribute("aria-activedescendant", list.children[index].id);
    list.children[index].scrollIntoView({ block: "nearest" });
  }

  function pick(choice) {
    setOpen(false);
    choose(choice);
  }

  function show(found, emptyText) {
    choices = found;
    const options = found.map((choice, at) =>
      element("li", { id: `${list.id}-${at}`, role: "option", onclick: () => pick(choice) }, ...describe(choice)),
    );
    const empty = element("li", { role: "option", ariaDisabled: "true", className: "muted" }, emptyText);
    list.replaceChildren(...(found.length ? options : [empty]));
    setOpen(document.activeElement === input);
  }

  // Resolves to whether the choices on show are those for what is typed.
  async function ask(text, signal) {
    try {
      show(await find(text, signal), nothing);
      return true;
    } catch {
      if (!signal.aborted) show([], "Search needs a connection.");
      return false;
    }
  }

  function refresh() {
    const text = input.value.trim();
    return text ? (answer ??= ask(text, request.signal)) : setOpen(false);
  }

  const refreshSoon = debounced(refresh, 90);
  input.addEventListener("input", () => {
    request.abort();
    [request, answer] = [new AbortController(), null];
    highlight(-1);
    refreshSoon();
  });
  input.addEventListener("blur", () => setOpen(false));
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && choices.length) {
      event.preventDefault();
      if (list.hidden) setOpen(true);
      highlight(active < 0 && step < 0 ? choices.length - 1 : (active + step + choices.length) % choices.length);
    } else if (event.key === "Escape" && !list.hidden) {
      event.preventDefault();
      setOpen(false);
    } else if (event.key === "Enter" && input.value.trim()) {
      event.preventDefault();
      if (!(await refresh())) answer = null;
      else if (choices.length) pick(choices[Math.max(active, 0)]);
    }
  });
}
