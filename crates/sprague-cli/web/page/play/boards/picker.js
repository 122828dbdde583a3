// Makes a move by pressing spots. After each press the engine says which moves touch them all. If
// that leaves no doubt the move is made, and otherwise those moves are offered.

/** @import { Compound, Diagram, Offer } from "../turn.js" */
/** @import { Scene } from "./index.js" */

import { button, classes, element, put } from "../../dom.js";
import { capitalised } from "../../wording.js";
import { withHint } from "../move-list.js";
import { announce, askFor } from "../status.js";
import { spotsOf } from "./members.js";

export class Picker {
  choices = element("div", { class: "picks" });
  /** @type {Map<number, HTMLElement>} */
  #nodes = new Map();
  /** @type {number[]} */
  #pressed = [];
  #part;
  #spots;
  /** The board of each spot in a compound. */
  #members;
  #scene;

  /**
   * @param {Diagram | Compound} board
   * @param {Scene} scene
   */
  constructor(board, scene) {
    this.#part = board.part;
    this.#spots = spotsOf(board);
    this.#members = (board.kind === "compound" ? board.members : []).flatMap(
      ({ diagram }, place) => diagram?.spots.map(() => place) ?? [],
    );
    this.#scene = scene;
    const hint = scene.hint?.part === board.part ? scene.hint : null;
    this.hinted = hint?.spots ?? [];
    this.hintedCuts = hint?.cuts ?? [];
  }

  /**
   * The element of a spot, which is a button if some move touches it.
   * @param {number} index
   */
  draw = (index) => {
    const { name, mark, token, tokens, open, gone, turn, chosen } = this.#spots[index];
    const style = classes(
      "spot",
      open && "open",
      gone && "gone",
      token && "token",
      chosen && "chosen",
      turn !== null && `played ${this.#scene.players[turn]}`,
      this.hinted.includes(index) && "hinted",
    );
    const held = tokens ? tokens.map((it) => `token ${it}`) : [token && "the token"];
    const label = [name, mark, ...held].filter(Boolean).join(", ");
    const key = `${this.#part}.${index}`;
    const unspoken = gone || !(mark || token);
    const role = unspoken ? { "aria-hidden": true } : { role: "img", "aria-label": label };
    const node = open
      ? button({ class: style, "data-key": key, "aria-label": label }, () => this.press([index]))
      : element("span", { class: style, ...role });
    // The engine refuses it, and the player learns why nothing happens.
    if (!open) node.addEventListener("click", () => this.press([index]));
    this.#nodes.set(index, node);
    return node;
  };

  /**
   * Adds spots to those that are pressed, or starts afresh with them if no move touches all.
   * @param {number[]} spots
   */
  press = (spots) => {
    const others = this.#pressed.filter((spot) => !spots.includes(spot));
    const isUndone = others.length + spots.length === this.#pressed.length;
    if (isUndone) this.#choose([others]);
    else this.#choose([[...others, ...spots]], others.length > 0 ? spots : []);
  };

  /**
   * Puts the spots of a drag in place of those that are pressed on its board.
   * @param {number[][]} attempts What it may mean.
   * @param {number} first The board's first spot.
   * @param {number} count How many it has.
   */
  drag(attempts, first, count) {
    const elsewhere = this.#pressed.filter((spot) => spot < first || spot >= first + count);
    const joined = attempts.map((spots) => [...elsewhere, ...spots]);
    this.#choose(joined, elsewhere.length > 0 ? attempts[0] : []);
  }

  /**
   * Presses the first of these sets of spots that some move touches.
   * @param {number[][]} attempts
   * @param {number[]} [afresh] What stays pressed if there is none.
   */
  async #choose(attempts, afresh = []) {
    if (this.#part === null || attempts[0].length === 0) return this.#letGo();
    let found;
    for (const pressed of afresh.length > 0 ? [...attempts, afresh] : attempts) {
      this.#pressed = pressed;
      const turn = await this.#scene.through(this.#part, pressed);
      if (this.#pressed !== pressed) return;
      if (!turn) return this.#letGo();
      const board = turn.boards.find(({ part }) => part === this.#part);
      const spots = board?.kind === "diagram" || board?.kind === "compound" ? spotsOf(board) : [];
      const open = spots.flatMap(({ open }, index) => (open ? index : []));
      if (turn.moves.length === 0) continue;
      if (pressed !== afresh) return this.#settle(turn.moves, open);
      found = { moves: turn.moves, open };
    }
    // A refused press makes no move, even if it would be one by itself.
    if (found) this.#show(found.moves, found.open);
    else this.#letGo();
    const names = attempts[0].map((spot) => this.#spots[spot].name);
    const all = names.length > 2 ? "all of those" : names.join(" together with ");
    const isToken = attempts[0].some((spot) => this.#spots[spot].token);
    const cause = isToken ? "Press where the token goes." : `No move touches ${all}.`;
    announce("refused", "The rules do not allow that.", cause);
  }

  #letGo() {
    this.#pressed = [];
    this.#show([], []);
  }

  /**
   * @param {Offer[]} moves
   * @param {number[]} open The other spots that they touch.
   */
  #settle(moves, open) {
    const pressed = this.#pressed;
    const isHinted = pressed.every((spot) => this.hinted.includes(spot));
    const offered = withHint(moves, isHinted ? this.#scene.hint : null);
    // The order tells a stone that goes from here to there from one that comes back.
    const inOrder = offered.filter(({ spots }) => String(spots) === String(pressed));
    const meant = inOrder.length > 0 && !isHinted ? inOrder : offered;
    if (open.length > 0 || meant.length > 1) {
      this.#show(open.length > 0 ? offered : meant, open);
      return this.#pointToChoices(offered);
    }
    this.#letGo();
    this.#scene.play(meant[0].code);
  }

  /**
   * Scrolling would move the board from under the pointer, so it waits until the presses make a
   * move or, in a compound, have reached each board of one.
   * @param {Offer[]} moves
   */
  #pointToChoices(moves) {
    const place = (/** @type {number} */ spot) => this.#members[spot] ?? spot;
    const reached = new Set(this.#pressed.map(place));
    if (!moves.some(({ spots }) => spots.every((spot) => reached.has(place(spot))))) return;
    if (!this.#scene.hint) askFor("Choose it under the board.");
    this.choices.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Offer[]} moves
   * @param {number[]} open
   */
  #show(moves, open) {
    for (const [index, node] of this.#nodes) {
      if (node.matches("button")) node.ariaPressed = String(this.#pressed.includes(index));
      node.classList.toggle("next", open.includes(index));
    }
    this.#preview([]);
    askFor("");
    const prompt = open.length > 0 ? "Press more, or choose your move:" : "Choose your move:";
    put(
      this.choices,
      moves.length > 0 && element("p", {}, prompt),
      ...moves.map((move) => this.#choice(move)),
    );
  }

  /** @param {Offer} move */
  #choice({ code, text, spots }) {
    const { hint, play } = this.#scene;
    const style = classes(code === hint?.code && "hinted");
    const node = button({ class: style }, () => play(code), capitalised(text));
    for (const type of ["pointerenter", "focus"])
      node.addEventListener(type, () => this.#preview(spots));
    for (const type of ["pointerleave", "blur"])
      node.addEventListener(type, () => this.#preview([]));
    return node;
  }

  /** @param {number[]} spots */
  #preview(spots) {
    for (const [index, node] of this.#nodes) node.classList.toggle("meant", spots.includes(index));
  }
}
