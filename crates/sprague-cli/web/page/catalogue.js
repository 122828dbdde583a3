// The ways to choose a game: the menu of named ones, the gallery of rules, and a file.

/** @import { Entry } from "./reports.js" */
/** @typedef {{ game: string, position: string }} Example */

import { Refusal, recall, settled } from "./api.js";
import { openGallery } from "./catalogue/gallery.js";
import { clearNotices, fileButton } from "./catalogue/opener.js";
import { button, element, find, put } from "./dom.js";
import { capitalised } from "./wording.js";

/** Games with a board of their own, each with a start that makes a good game. */
const FEATURED = new Map([
  ["sticks", "1 3 5 7"],
  ["nim", "3 4 5"],
  ["kayles", "12"],
  ["wythoff", "12 9"],
  ["cram", "4x5"],
  ["chomp", "4x7"],
  ["node-kayles", "petersen:5,2"],
]);

/** Starts that the first player can win, on a board that fits a phone, where the example is not. */
const STARTS = new Map([
  ["additive-subtraction", "25"],
  ["fibonacci-nim", "12 4"],
  ["euclid", "7 12"],
  ["positive-euclid", "5 13"],
  ["yama", "4 9"],
  ["yama-wythoff", "4 9"],
  ["triangular", "4 7"],
  ["triangular-wythoff", "4 8"],
  ["dawsons-chess", "19"],
  ["sink-subtraction", "25"],
  ["imark", "35"],
  ["arc-kayles", "grid:3x4"],
  ["poset", "a<c, b<c, b<d, c<e, d<e, d<f, f<g"],
  ["geography", "grid:3x4 at r1c1"],
  ["clobber", "XOX/OXO/XOX"],
  ["amazons", "X../.../..O"],
]);

const OWN_RULES = {
  game: "game mine(x, y):\n    move (x - i, y + 1) for i in 2..x\n    move (x + 1, y - i) for i in 2..y",
  position: "9 6",
};

export class Catalogue {
  #menu;
  #ready;
  #game = "";
  /** @type {Map<string, Example>} */
  #examples = new Map([["own", OWN_RULES]]);

  /**
   * @param {string} id
   * @param {(example: Example) => void} pick
   */
  constructor(id, pick) {
    this.#menu = find(id, HTMLSelectElement);
    this.#ready = this.#fill();
    this.#menu.addEventListener("change", () => {
      const example = this.#examples.get(this.#menu.value);
      if (example) pick(example);
    });
    this.#menu.form?.addEventListener("input", clearNotices);
    const browse = () => {
      clearNotices();
      openGallery(pick);
    };
    (this.#menu.closest("label") ?? this.#menu).after(
      element(
        "div",
        { class: "sources" },
        button({ "aria-haspopup": "dialog" }, browse, "Examples"),
        fileButton(() => this.#game, pick),
      ),
      element("div", { class: "notice", role: "status" }),
    );
  }

  /**
   * Selects the entry of a game, and returns its example if it has one.
   * @param {string} game
   */
  async show(game) {
    this.#game = game;
    await this.#ready;
    const name = game.split(":")[0].trim().toLowerCase();
    const example = this.#examples.get(name);
    this.#menu.value = example ? name : game === OWN_RULES.game ? "own" : "";
    return example;
  }

  async #fill() {
    const answer = await settled(recall("games", {}));
    const entries = answer instanceof Refusal ? [] : answer.games;
    for (const entry of entries) this.#examples.set(entry.name, exampleOf(entry));
    const featured = [...FEATURED.keys()].flatMap((name) =>
      entries.filter((entry) => entry.name === name),
    );
    const others = entries.filter(({ name }) => !FEATURED.has(name));
    put(
      this.#menu,
      element("option", { value: "", hidden: "" }, "As typed"),
      element("option", { value: "own" }, "Write your own rules"),
      group("Classics", featured),
      group(
        "More games",
        others.sort((a, b) => a.title.localeCompare(b.title)),
      ),
    );
  }
}

/**
 * @param {string} label
 * @param {Entry[]} entries
 */
function group(label, entries) {
  const options = entries.map(({ name, title }) =>
    element("option", { value: name }, capitalised(title)),
  );
  return element("optgroup", { label }, ...options);
}

/**
 * Divides an example such as `slow-nim:k=2(3, 5, 7)` at the bracket that its last one closes.
 * @param {Entry} entry
 * @returns {Example}
 */
function exampleOf({ name, example }) {
  let open = example.length - 1;
  for (let depth = 1; depth > 0 && open > 0;) {
    open -= 1;
    depth += Number(example[open] === ")") - Number(example[open] === "(");
  }
  const position = FEATURED.get(name) ?? STARTS.get(name) ?? example.slice(open + 1, -1);
  return { game: example.slice(0, open), position };
}
