// A match's moves so far, on one line that follows the latest.

import { h } from "../../ui/dom.js";

/** @param {Pick<import("./match.js").Match, "game" | "seat"> & {onChange(draw: (now: {moves: number[][]}) => void): unknown}} match */
export function moveList(match) {
  const { readMove, screens } = match.game;
  const list = h("ol", { class: "move-list", tabindex: 0, "aria-label": "Moves" });

  /** @param {number[]} move @param {number} index */
  function item(move, index) {
    const made = readMove(move, index);
    const { seat, numbers } = screens.mirror && match.seat === 1 ? { seat: 1 - made.seat, numbers: screens.mirror(made.numbers) } : made;
    const words = numbers.length ? screens.nameMove(numbers) : "resigns";
    return h("li", { style: { "--side": screens.colours[seat] } }, h("span", { class: "spoken" }, `${screens.sides[seat]}: `), words);
  }

  const follow = () => (list.scrollLeft = list.scrollWidth);
  match.onChange(({ moves }) => {
    list.hidden = moves.length === 0;
    if (list.children.length === moves.length) return;
    while (list.children.length > moves.length) list.lastChild.remove();
    for (let index = list.children.length; index < moves.length; index++) list.append(item(moves[index], index));
    follow();
  });
  new ResizeObserver(follow).observe(list);
  return list;
}
