// The page for choosing a place.

import { startPlacePicker } from "./place-picker.js";

const form = document.querySelector("#chosen-place");

startPlacePicker(document.querySelector("main"), ({ latitude, longitude }) => {
  form.elements.lat.value = latitude;
  form.elements.lon.value = longitude;
  form.submit();
});
