// Previous and next, under `count` rows of a list that begin at rank `first`.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** Gives nothing for a list that fits one page of `size` rows. Pages count from 1. */
export function pager({ first, count, total, size }, onPage) {
  if (total <= size) return null;
  const last = first + count - 1;
  const turn = (name, label, rank) => {
    const onclick = () => onPage(Math.ceil(rank / size));
    const disabled = rank < 1 || rank > total;
    return h("button", { class: "icon-button", name, "aria-label": label, disabled, onclick }, icon(name));
  };
  return h(
    "nav",
    { class: "spread", "aria-label": "Pages" },
    turn("back", "Previous page", first - 1),
    h("span", { class: "muted" }, `${first.toLocaleString()} to ${last.toLocaleString()}`),
    turn("forward", "Next page", last + 1),
  );
}

/** What stands in for the rows of a page beyond the last. */
export const pastTheEnd = ({ total, size }, onPage) =>
  h(
    "div",
    { class: "stack" },
    h("p", { class: "notice" }, `This page is past the end. The list has ${total.toLocaleString()} in all.`),
    h("button", { class: "button", onclick: () => onPage(Math.ceil(total / size)) }, "Go to the last page"),
  );
