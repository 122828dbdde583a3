// Pieces of text that every view shows.

/** @import { Fault, Game, Grounds } from "./reports.js" */

import { element } from "./dom.js";

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} clause */
export function sentence(clause) {
  return capitalised(clause) + (/[.?!]$/.test(clause) ? "" : ".");
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en-US");
}

/**
 * Divides a description such as "Nim (nim): take any number" into a title and the rules.
 * @param {Game} game
 */
export function titleAndRules({ game, name }) {
  const [title, ...rules] = game.split(": ");
  return {
    title: capitalised(name.includes("=") ? title : title.replace(` (${name})`, "")),
    rules: rules.length > 0 ? sentence(rules.join(": ")) : "",
  };
}

/**
 * How far an answer can be trusted, and how it was found.
 * @param {Grounds} grounds
 */
export function basisLine({ basis, method, stopped }) {
  const badge = element("span", { class: `badge ${basis}` }, basis);
  const notes = [method, stopped && `cut short: ${stopped}`].flatMap((note) => note || []);
  return element("p", { class: "basis note" }, badge, " ", notes.map(sentence).join(" "));
}

/** @param {Fault} fault */
export function problem({ message, help, place }) {
  const line = place?.text.trim().includes("\n") ? `Line ${place.line}: ${message}` : message;
  const advice = help && element("span", {}, ...withCode(sentence(help)));
  return element(
    "p",
    { class: "problem" },
    element("strong", {}, ...withCode(sentence(line))),
    advice,
  );
}

/**
 * Sets what the server put between backticks as code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((piece, index) => (index % 2 ? element("code", {}, piece) : piece));
}
