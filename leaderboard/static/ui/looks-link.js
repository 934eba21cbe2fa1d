// The way to the choice of a look, from a page that has no profile of its own.

import { siteUrl } from "./api.js";
import { LOOKS_PATH } from "./built-in.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

export const looksLink = () =>
  h("a", { class: "quiet-link", href: siteUrl(LOOKS_PATH) }, icon("eye"), "Change the look");
