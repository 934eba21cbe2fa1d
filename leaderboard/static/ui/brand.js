// The site's logo and title, as the header and the sheets show them.

import { siteUrl } from "./api.js";
import { h } from "./dom.js";
import { site } from "./site.js";

export const brand = () => [
  h("img", {
    src: siteUrl(site.logo ? `/${site.logo}` : "/static/ui/logo.svg"),
    alt: "",
    width: 30,
    height: 30,
    onerror: (/** @type {{target: Element}} */ { target }) => target.remove(),
  }),
  site.title && h("bdi", null, site.title),
];

/** For a sheet over a page that has no header of ours. */
export const brandLine = () =>
  (site.title || site.logo) && !document.querySelector(".site-header") && h("p", { class: "brand-line" }, brand());
