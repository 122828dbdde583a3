// Fetches the values of a game over a range: a sequence, or a table of two coordinates.

/** @import { Families } from "../catalogue/families.js" */
/** @import { Point } from "../chart/chart.js" */
/** @import { Game, Grounds, Span, Value } from "../reports.js" */

/**
 * @typedef {object} Subject
 * @property {{ game: string, family?: string, misere: boolean, heaps?: number }} about The fields
 *   that every question on it has.
 * @property {number} count The coordinates of a position.
 * @property {string} [letter] The free size of a family that has only one.
 * @property {{ to: string, timeout?: number }} range
 * @property {string[]} rest The values of the coordinates after the second.
 */

/**
 * @typedef {object} Survey
 * @property {string} name
 * @property {Subject} subject
 * @property {Grounds} grounds
 * @property {string[]} names The coordinates that vary.
 * @property {Span[]} fixed The others.
 * @property {Value[] | null} sequence
 * @property {Value[][] | null} table
 */

import { Refusal, ask, recall, settled } from "../api.js";

/** A range that the user did not choose goes only as far as this time allows. */
const USUAL_SECONDS = 4;

/**
 * Fills in what the user left blank.
 * @param {Game} game
 * @param {Families | undefined} families
 * @param {Record<string, string>} fields
 * @param {AbortSignal} signal
 * @returns {Promise<Subject>}
 */
export async function subjectOf(game, families, fields, signal) {
  const family = game.shape === "other" ? fields.family.trim() || families?.one : undefined;
  if (game.shape === "other" && !family) {
    const help = "give positions with a free size n under “Family”, or try the game in Play";
    throw new Refusal({ kind: "input", message: "no usual family suits this game", help });
  }
  const sized = family ? await recall("game", { game: fields.game, family }, signal) : game;
  const typed = fields.rest.split(/[\s,]+/).filter(Boolean);
  const count = sized.coordinates ?? 2 + typed.length;
  const usual = (family ? ["16", "6"] : ["300", "63"])[count - 1] ?? "15";
  return {
    about: {
      game: fields.game,
      family,
      misere: fields.play === "misere",
      heaps: game.shape === "any-length" ? count : undefined,
    },
    count,
    letter: family && count === 1 ? (/\n.*\bm stands for/.test(sized.game) ? "m" : "n") : undefined,
    range: fields.to.trim() ? { to: fields.to.trim() } : { to: usual, timeout: USUAL_SECONDS },
    rest: Array.from({ length: count - 2 }, (_, index) => typed[index] ?? "0"),
  };
}

/**
 * The question for the positions of the plot.
 * @param {Subject} subject
 */
export function plotted({ about, range, rest }) {
  const slice = Object.fromEntries(rest.map((value, index) => [`h[${index + 2}]`, value]));
  return { ...about, ...range, ...(rest.length > 0 && { slice }) };
}

/**
 * A usual range that gives nothing in its time, as a search of it all may, gives way to a small one.
 * @param {string} name
 * @param {Subject} subject
 * @param {AbortSignal} signal
 */
export async function fetchSurvey(name, subject, signal) {
  const survey = await settled(fetchRange(name, subject, signal));
  if (!(survey instanceof Refusal)) return survey;
  const { to, timeout } = subject.range;
  if (survey.fault.kind !== "time" || !timeout) throw survey;
  const range = { to: String(Math.ceil(Number(to) / 5)), timeout };
  return fetchRange(name, { ...subject, range }, signal);
}

/**
 * @param {string} name
 * @param {Subject} subject
 * @param {AbortSignal} signal
 * @returns {Promise<Survey>}
 */
async function fetchRange(name, subject, signal) {
  if (subject.count === 1) {
    const grounds = await ask("values", plotted(subject), signal);
    const names = [subject.letter ?? "heap"];
    return { name, subject, grounds, names, fixed: [], sequence: grounds.values, table: null };
  }
  const grounds = await ask("table", plotted(subject), signal);
  const names = grounds.coordinates.slice(0, 2).map(({ name }) => name);
  const fixed = grounds.coordinates.slice(2);
  // Each fixed coordinate wraps the value in one more list.
  const table =
    fixed.length > 0 ? grounds.values.map((column) => column.flat(fixed.length)) : grounds.values;
  return { name, subject, grounds, names, fixed, sequence: null, table };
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
