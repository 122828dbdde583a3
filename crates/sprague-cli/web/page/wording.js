// Pieces of text that every view shows.

/** @import { Fault, Game, Grounds } from "./reports.js" */

import { element } from "./dom.js";

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * What the engine quotes: between backticks, or as an example in the quotes that a shell needs.
 * One alternative of the two captures it.
 */
const QUOTED = /`([^`]*)`|(?<=^|\s)'([^']+)'(?=$|[\s.,;:])/g;

/**
 * A clause of the engine's as plain text. `problem` sets what it quotes as code instead.
 * @param {string} clause
 */
export function sentence(clause) {
  return closed(clause).replace(QUOTED, "“$1$2”");
}

/** @param {string} clause */
function closed(clause) {
  return capitalised(clause) + (/[.?!]$/.test(clause) ? "" : ".");
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en-US");
}

/**
 * Divides a description into a title without code, and the rules with their settings. It is like
 * "Moore's Nim (moore-nim:k=2): take…", or "mine(n), k = 2: move…" for a text of rules.
 * @param {Pick<Game, "game" | "name">} game
 */
export function titleAndRules({ game, name }) {
  const [stem, ...settings] = name.split(/:(?=[\w-]+=)/);
  if (game.startsWith(`${stem}(`))
    return { title: capitalised(stem.replaceAll("_", " ")), rules: `Its rules are \`${game}\`.` };
  const [title, ...rules] = game.replace(` (${name})`, "").split(": ");
  const values = settings.map((setting) => setting.replace("=", " = ")).join(" and ");
  const clauses = [rules.join(": "), values && `here ${values}`];
  return { title: capitalised(title), rules: clauses.filter(Boolean).map(sentence).join(" ") };
}

/**
 * The first paragraph of the comment that opens a text of rules.
 * @param {string} rules
 */
export function openingComment(rules) {
  return (/^(# .*\n)+/.exec(rules)?.[0] ?? "").replace(/^# /gm, "").trim();
}

/**
 * The main finding of a card.
 * @param {string} figure
 * @param {string} detail
 */
export function headline(figure, detail) {
  return element("p", {}, element("span", { class: "figure" }, figure), ` ${detail}`);
}

/**
 * How far an answer can be trusted, and how it was found.
 * @param {Omit<Grounds, "basis"> & { basis: Grounds["basis"] | "refuted" }} grounds
 */
export function basisLine({ basis, method, stopped }) {
  const badge = element("span", { class: `badge ${basis}` }, basis);
  const notes = [method, stopped && `cut short: ${stopped}`].flatMap((note) => note || []);
  return element(
    "p",
    { class: "basis note" },
    badge,
    " ",
    ...withCode(notes.map(closed).join(" ")),
  );
}

/** @param {Fault} fault */
export function problem({ message, help, place }) {
  const line = place?.text.trim().includes("\n") ? `Line ${place.line}: ${message}` : message;
  const advice = help && element("span", {}, ...withCode(closed(help)));
  return element(
    "p",
    { class: "problem" },
    element("strong", {}, ...withCode(closed(line))),
    advice,
  );
}

/**
 * Sets what the engine quotes as code.
 * @param {string} text
 */
export function withCode(text) {
  return text
    .split(QUOTED)
    .flatMap((piece, index) => (!piece ? [] : index % 3 ? element("code", {}, piece) : piece));
}
