// Brings to life what the range_maps tags drew. Maps added to the page later can be clicked too.

import { animate } from "./animation.js";
import { choosePlaces } from "./places.js";

choosePlaces();
document.querySelectorAll("[data-animation]").forEach(animate);
