// The gallery of example rules. Each is a link to a file of the project's examples, whose opening
// comment describes it.

/** @import { Example } from "../catalogue.js" */

import { button, element, put } from "../dom.js";
import { openingComment, problem } from "../wording.js";

/** For each kind of position: a file, a title and a start that makes a good game. */
const SHELVES = {
  Heaps: [
    ["take-134", "Take 1, 3 or 4", "20"],
    ["squares", "Subtract a square", "29"],
    ["divisors", "Take a divisor", "36"],
    ["unequal-split", "Split unequally", "12"],
    ["ring", "A ring of coins", "9"],
    ["fibonacci-nim", "Fibonacci nim", "20"],
    ["yama", "Give one back", "9 6"],
    ["wythoff", "Corner the queen", "12 9"],
    ["equal-amounts", "Equal amounts", "3 5 7"],
  ],
  Boards: [
    ["tromino", "Trominoes", "4x4"],
    ["knights", "A knight", "8 7"],
    ["two-row-chomp", "Chomp on two rows", "9 6"],
  ],
  "Words and coins": [
    ["cut", "Cut a word", "abacababa"],
    ["turtles", "Turning turtles", "HTHHTTH"],
  ],
  Graphs: [
    ["vertex-or-edge", "A vertex or an edge", "cycle:8"],
    ["graph-nim", "Nim on edges", "complete:4"],
    ["prune", "Pruning", "1-2,2-3,3-4,4-2,1-5,5-6"],
    ["token", "A token on arcs", "0->1,0->2,1->3,2->3,2->4,3->4,3->5,4->5 at 0"],
    ["juniper-green", "Juniper Green", "12"],
  ],
};

/** @type {Map<string, string>} */
const fetched = new Map();

/** @param {(example: Example) => void} pick */
export async function openGallery(pick) {
  const shelves = element("div", {}, element("p", { class: "note" }, "Loading…"));
  const dialog = element(
    "dialog",
    { class: "card gallery", "aria-labelledby": "gallery-title" },
    element(
      "header",
      {},
      element("h2", { id: "gallery-title" }, "Example rules"),
      button({}, () => dialog.close(), "Close"),
    ),
    element("p", { class: "note" }, "Each is a few lines of rules, which you can then change."),
    shelves,
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();

  /** @param {string[]} entry */
  const card = async ([file, title, position]) => {
    const game = fetched.get(file) ?? (await fetchRules(file));
    fetched.set(file, game);
    const choose = () => {
      dialog.close();
      pick({ game, position });
    };
    const about = element("span", { class: "note" }, openingComment(game));
    return button({}, choose, element("strong", {}, title), " ", about);
  };
  const filled = Object.entries(SHELVES).map(async ([kind, entries]) => [
    element("h3", {}, kind),
    element("div", { class: "shelf" }, ...(await Promise.all(entries.map(card)))),
  ]);
  try {
    put(shelves, ...(await Promise.all(filled)).flat());
  } catch {
    const [message, help] = ["the examples did not load", "close this, and try again"];
    put(shelves, problem({ kind: "connection", message, help }));
  }
}

/** @param {string} file */
async function fetchRules(file) {
  const response = await fetch(`examples/${file}.game`);
  if (!response.ok) throw new Error(response.statusText);
  return (await response.text()).replaceAll("\r\n", "\n").trimEnd();
}
