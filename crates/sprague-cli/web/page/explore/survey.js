// Fetches the values of a game over a range: a sequence, or a table of two coordinates.

/** @import { Point } from "../chart/chart.js" */
/** @import { Game, Grounds, Value } from "../reports.js" */

/**
 * @typedef {object} Subject
 * @property {{ game: string, family?: string, misere: boolean, heaps?: number }} about The fields
 *   that every question on it has.
 * @property {number} count The coordinates of a position.
 * @property {string} to
 * @property {string[]} rest The values of the coordinates after the second.
 */

/**
 * @typedef {object} Survey
 * @property {string} name
 * @property {Subject} subject
 * @property {Grounds} grounds
 * @property {string[]} names The coordinates that vary.
 * @property {Value[] | null} sequence
 * @property {Value[][] | null} table
 */

import { ask } from "../api.js";

/**
 * Fills in what the user left blank.
 * @param {Game} game
 * @param {Record<string, string>} fields
 * @returns {Subject}
 */
export function subjectOf({ name, shape, coordinates }, fields) {
  const family =
    shape === "other" ? fields.family.trim() || (name === "cram" ? "2xn" : "path:n") : undefined;
  const typed = fields.rest.split(/[\s,]+/).filter(Boolean);
  const count = family ? 1 : (coordinates ?? 2 + typed.length);
  const usualRange = family ? "16" : count === 1 ? "300" : count === 2 ? "63" : "15";
  return {
    about: {
      game: fields.game,
      family,
      misere: fields.play === "misere",
      heaps: shape === "any-length" ? count : undefined,
    },
    count,
    to: fields.to.trim() || usualRange,
    rest: Array.from({ length: count - 2 }, (_, index) => typed[index] ?? "0"),
  };
}

/**
 * @param {string} name
 * @param {Subject} subject
 * @param {AbortSignal} signal
 * @returns {Promise<Survey>}
 */
export async function fetchSurvey(name, subject, signal) {
  const { about, count, to, rest } = subject;
  if (count === 1) {
    const report = await ask("values", { ...about, to }, signal);
    return {
      name,
      subject,
      grounds: report,
      names: ["heap"],
      sequence: report.values,
      table: null,
    };
  }
  const slice = Object.fromEntries(rest.map((value, index) => [`h[${index + 2}]`, value]));
  const report = await ask("table", { ...about, to, slice }, signal);
  const names = report.coordinates.slice(0, 2).map(({ name }) => name);
  // Each fixed coordinate wraps the value in one more list.
  const table =
    rest.length > 0 ? report.values.map((column) => column.flat(rest.length)) : report.values;
  return { name, subject, grounds: report, names, sequence: null, table };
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
