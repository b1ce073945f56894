// Changing where and when the photo was taken.

import { debounced } from "../dom.js";
import { startPlacePicker } from "../place-picker.js";

export function startPlaceDialog(root) {
  const dialog = document.querySelector("#place-dialog");
  const whereAndWhen = () => root.querySelector("#where-and-when");

  function setPlace({ latitude, longitude }) {
    const form = whereAndWhen();
    form.elements.latitude.value = latitude;
    form.elements.longitude.value = longitude;
    dialog.close();
    form.requestSubmit();
  }

  startPlacePicker(dialog, setPlace);
  root.addEventListener("click", ({ target }) => {
    if (target.closest("#choose-place")) dialog.showModal();
    const shortcut = target.closest("[data-latitude]");
    if (shortcut) setPlace(shortcut.dataset);
  });

  // A date field reports a change at each digit of the year.
  const sendDate = debounced((field) => field.isConnected && field.checkValidity() && field.form.requestSubmit(), 700);
  root.addEventListener("change", ({ target }) => target.name === "date" && sendDate(target));
}
