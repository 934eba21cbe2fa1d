// A board on which a person builds a move, hop by hop, with a line that says what to do next.

import { BEADS, BeadsMatch } from "../../../rules/index.js";
import { h, say } from "../../../static/sdk/live/index.js";
import { Board } from "./board.js";
import { beadOf } from "./sides.js";

const CLOSED = `Closed: this bead has landed there ${BEADS.maxLandings} times. Moving another bead opens the point again.`;
const DOUBLE_TAP_MS = 400;

export class Table {
  game = new BeadsMatch();
  #side;
  #onMove;
  #mayMove = false;
  #idleText = "";
  #path = [];
  /** The path has been handed over, and stays on show until the match takes it or refuses it. */
  #sent = false;
  #text = h("p", { role: "status" });
  #actions = h(
    "div",
    { class: "row" },
    this.#button("Undo", "", () => this.#undo()),
    this.#button("Stop here", "primary", () => this.#send()),
  );
  #heldAt = -Infinity;

  /** `side` is the one that this person plays, or null for a watcher. */
  constructor(side, onMove) {
    this.#side = side;
    this.#onMove = onMove;
    const controls = { bottom: side, onPick: (point) => this.#pick(point), onCancel: () => this.#undo() };
    this.board = new Board(side ? controls : {});
    this.prompt = h("div", { class: "prompt" }, this.#text);
    this.#draw();
  }

  /** `idleText` is shown while there is no move to build. */
  update(moves, { over, idleText }) {
    const known = this.game.moves.length;
    if (moves.length === known && idleText === this.#idleText && this.#mayMove === (!over && this.game.turn === this.#side)) return;
    const before = this.game.board;
    const isNews = moves.length === known + 1 && !this.#sent;
    if (moves.length !== known || over) this.#letGo();
    if (moves.length !== known) this.game = new BeadsMatch(moves);
    this.#mayMove = !over && this.game.turn === this.#side;
    this.#idleText = idleText;
    this.#draw();
    if (isNews) this.board.animate(moves.at(-1).slice(1), before);
  }

  takeBack(why) {
    this.#letGo();
    this.#draw(why);
  }

  #letGo() {
    this.#path = [];
    this.#sent = false;
  }

  get #inChain() {
    return this.#path.length > 1;
  }

  get #hops() {
    return this.#path.length && !this.#sent ? this.game.hops(this.#path) : [];
  }

  #pick(point) {
    if (!this.#mayMove || this.#sent) return;
    const hop = this.#hops.find(({ to }) => to === point);
    if (hop?.closed) this.#draw(CLOSED);
    else if (hop) this.#hop(point);
    else if (!this.#inChain) this.#hold(point);
  }

  #hold(point) {
    // The second half of a double tap would put the bead down again.
    if (point === this.#path[0] && performance.now() - this.#heldAt < DOUBLE_TAP_MS) return;
    this.#heldAt = performance.now();
    const own = beadOf(this.game.board[point])?.side === this.#side;
    this.#path = own && point !== this.#path[0] ? [point] : [];
    this.#draw(this.#path.length && !this.#hops.length ? "That bead has nowhere to go." : null);
  }

  #hop(to) {
    const before = this.game.preview(this.#path);
    this.#path.push(to);
    const lastHop = this.#path.slice(-2);
    if (this.#hops.length) this.#draw();
    else this.#send();
    this.board.animate(lastHop, before);
  }

  #undo() {
    if (this.#sent) return;
    this.#path.pop();
    this.#draw();
  }

  #send() {
    this.#sent = true;
    this.#draw();
    this.#onMove([...this.#path]);
  }

  #draw(complaint = null) {
    const [game, path] = [this.game, this.#path];
    const building = this.#mayMove && !this.#sent;
    const canMove = (point) => game.hops([point]).some(({ closed }) => !closed);
    this.board.draw(path.length ? game.preview(path) : game.board, {
      trail: this.#inChain ? path : game.moves.at(-1)?.slice(1),
      held: building ? path.at(-1) : null,
      hops: this.#hops,
      movable: building && !path.length ? [...game.board].map((_, point) => point).filter(canMove) : [],
    });
    const text = complaint ?? (this.#mayMove ? this.#instruction() : this.#idleText);
    say(this.#text, text);
    this.prompt.classList.toggle("yours", building);
    this.prompt.classList.toggle("complaint", complaint !== null);
    if (building && this.#inChain) {
      if (!this.#actions.isConnected) this.prompt.append(this.#actions);
    } else this.#actions.remove();
  }

  /** Pressing it takes it away, so it hands the focus back to the board. */
  #button(label, kind, act) {
    const onclick = () => {
      this.board.focus();
      act();
    };
    return h("button", { class: `button ${kind}`, onclick }, label);
  }

  #instruction() {
    if (this.#sent) return "Sending your move…";
    if (this.#inChain) return "Jump on, or stop.";
    return this.#path.length ? "Now tap a marked point." : "Your move. Tap a bead.";
  }
}
