// A button that says how many are watching, and shares the link for more.

import { h, show } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { shareLink } from "../../ui/share.js";

/** @param {string} invitation The words that go with the link. */
export function watchersButton(invitation) {
  const count = h("span");
  const onclick = () => shareLink(location.href, invitation);
  return {
    element: h("button", { class: "watchers", title: "Share a link for watchers", onclick }, icon("eye"), count),
    update: (/** @type {number} */ watchers) => show(count, watchers, h("span", { class: "spoken" }, " watching")),
  };
}
