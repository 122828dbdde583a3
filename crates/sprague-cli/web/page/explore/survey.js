// Fetches the values of a game over a range: a sequence, or a table of two coordinates.

/** @import { Point } from "../chart/chart.js" */
/** @import { Game, Grounds, Value } from "../reports.js" */

/** @typedef {{ game: string, misere: boolean, to: string, rest: string }} Subject */

/**
 * @typedef {object} Survey
 * @property {string} name
 * @property {Subject} subject
 * @property {Grounds} grounds
 * @property {string[]} names The coordinates that vary.
 * @property {string[]} rest The values of those that do not.
 * @property {Value[] | null} sequence
 * @property {Value[][] | null} table
 */

import { ask } from "../api.js";

/** @param {Game} game */
export function usualRange(game) {
  return game.shape === "heap" ? "300" : game.coordinates === 2 ? "63" : "31";
}

/**
 * @param {Game} game
 * @param {Subject} subject
 * @param {AbortSignal} signal
 * @returns {Promise<Survey>}
 */
export async function fetchSurvey(game, subject, signal) {
  const question = { game: subject.game, misere: subject.misere, to: subject.to };
  if (game.shape === "heap") {
    const report = await ask("values", question, signal);
    return {
      name: game.name,
      subject,
      grounds: report,
      names: ["heap"],
      rest: [],
      sequence: report.values,
      table: null,
    };
  }
  const typed = subject.rest.split(/[\s,]+/).filter(Boolean);
  const count = game.coordinates === null ? Math.max(typed.length, 1) : game.coordinates - 2;
  const rest = Array.from({ length: count }, (_, index) => typed[index] ?? "0");
  const report = await ask("table", { ...question, rest }, signal);
  return {
    name: game.name,
    subject,
    grounds: report,
    names: report.coordinates.slice(0, 2),
    rest,
    sequence: null,
    table: report.values,
  };
}

/**
 * The value at a point; undefined outside the range.
 * @param {Survey} survey
 * @param {Point} point
 */
export function valueAt({ sequence, table, names }, point) {
  if (point.length !== names.length) return undefined;
  return sequence ? sequence[point[0]] : table?.[point[0]]?.[point[1]];
}
