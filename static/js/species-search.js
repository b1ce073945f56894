// Suggests species in every field marked `data-species-search`.

import { element } from "./dom.js";
import { suggest } from "./suggest.js";

const started = new WeakSet();

function start(input) {
  started.add(input);
  suggest(input, {
    async find(text, signal) {
      const query = new URLSearchParams({ q: text, page_size: 8 });
      return (await (await fetch(`${input.dataset.speciesSearch}?${query}`, { signal })).json()).results;
    },
    describe: ({ picture, common_name, scientific_name }) => [
      element("img", { className: `picture ${picture.kind}`, src: picture.url, alt: "" }),
      element("span", { className: "name" }, common_name, element("span", { className: "latin" }, scientific_name)),
    ],
    choose({ page_url, common_name }) {
      if (input.closest("[role=search]")) return location.assign(page_url);
      input.value = common_name;
      input.form.requestSubmit();
    },
    nothing: "No bird of that name in this guide.",
  });
}

// On focus, since such fields also arrive with an answer, after the page has loaded.
function startIfNew(target) {
  if (target.matches?.("[data-species-search]") && !started.has(target)) start(target);
}

addEventListener("focusin", ({ target }) => startIfNew(target));
startIfNew(document.activeElement);

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select, textarea")) return;
  event.preventDefault();
  document.querySelector("#site-search").focus();
});
