// The way to the choice of a look, from a page that has no profile of its own.

import { siteUrl } from "./api.js";
import { FIRST_PAGE, LOOKS_PATH, isOffered } from "./built-in.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

export const looksLink = () =>
  isOffered(FIRST_PAGE.path) && h("a", { class: "quiet-link", href: siteUrl(LOOKS_PATH) }, icon("eye"), "Change the look");
