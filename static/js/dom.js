export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** A new element. Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The descendants of `root` that carry `data-<attribute>="name"`, by name. */
export function partsOf(root, attribute) {
  const parts = root.querySelectorAll(`[data-${attribute}]`);
  return Object.fromEntries([...parts].map((part) => [part.getAttribute(`data-${attribute}`), part]));
}

/** Runs `action` once calls have stopped for `delay` milliseconds. */
export function debounced(action, delay) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(action, delay, ...values);
  };
}
