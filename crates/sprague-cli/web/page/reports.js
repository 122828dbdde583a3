// The server's answers, as far as the page reads them. See docs/reference/server.md.

/**
 * @typedef {"computed" | "proved" | "assumed" | "conjectured"} Basis
 * @typedef {number | string | null} Value Large numbers and "loony" are strings.
 * @typedef {{ basis: Basis, method?: string, stopped?: string }} Grounds
 * @typedef {{ to: string, text: string, kind: "ordinary" | "carry-on" | "entailing" }} Move
 * @typedef {{ moves: Move[], all_moves_listed: boolean }} LegalMoves
 * @typedef {{ origin: string, text: string, line: number, column: number, length: number }} Place
 * @typedef {{ kind: string, message: string, help?: string | null, place?: Place | null }} Fault
 * @typedef {Grounds & { claim: string, fitted: { to: number }, checked: { to: number } }} Conjecture
 * @typedef {{ name: string, title: string, example: string }} Entry
 * @typedef {{ names: string[], edges: [number, number][] }} Graph
 * @typedef {Graph & { places: number[][] | null }} PlacedGraph Neighbours lie about 1 apart.
 * @typedef {{ name: string, from: number | string, to: number | string }} Span One coordinate's range.
 * @typedef {{ names: string[], rows: [number, number[]][] }} Trajectory
 */

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} game The rules in words.
 * @property {"heap" | "coordinates" | "any-length" | "other"} shape
 * @property {number | null} coordinates
 */

/**
 * @typedef {object} Reading
 * @property {string} position
 * @property {{ game: Game, text: string, drawing: string | null }[]} parts
 * @property {string[]} warnings
 */

/**
 * @typedef {Grounds & {
 *   outcome: "P" | "N" | "D",
 *   grundy: Value,
 *   parts: { part: string, grundy: Value }[],
 *   winning_moves: Move[],
 *   all_moves_listed: boolean,
 * }} Solution
 */

/**
 * @typedef {Grounds & {
 *   period: number | null,
 *   preperiod: number | null,
 *   saltus: number | null,
 *   searched_to: number,
 *   convention: "normal" | "misere",
 * }} Period
 */

/**
 * @typedef {Grounds & {
 *   order: number,
 *   p_portion: string[],
 *   presentation: { generators: { name: string, heap: string }[], relations: string[] },
 *   pretending: string[],
 *   positions: string[] | null,
 *   period: number | null,
 *   preperiod: number | null,
 * }} Quotient
 */

/**
 * @typedef {Grounds & {
 *   holds: boolean | null,
 *   counterexample: Value | Value[],
 *   outcome?: "P" | "N" | "D",
 *   grundy?: Value,
 *   checked: number,
 *   coordinates: Span[],
 * }} Check
 */

/**
 * @typedef {{ accepts: boolean, arrows: Record<string, string[]> }} State
 * @typedef {object} Automaton
 * @property {string | null} claim
 * @property {string} system
 * @property {number} states
 * @property {string[]} tracks
 * @property {State[] | null} diagram
 */

/**
 * @typedef {Pick<Check, "counterexample" | "outcome" | "grundy"> & {
 *   proved: boolean | null,
 *   convention: "normal" | "misere",
 *   coordinates: string[],
 *   losing: Automaton | null,
 *   values: Automaton | null,
 *   basis: Basis | null,
 *   method?: string,
 *   stopped?: string,
 * }} Proof
 */

/**
 * @typedef {object} Run
 * @property {string} strategy
 * @property {string[]} strategies
 * @property {number} n
 * @property {number} rounds
 * @property {Trajectory} trajectory
 * @property {{ strategy: string, limit: number, trajectory: Trajectory } | null} equations
 * @property {{ round: number, vertices: number[] }[] | null} edges
 * @property {number[] | null} witness
 */

/**
 * @typedef {object} Answers
 * @property {{ games: Entry[] }} games
 * @property {Game} game
 * @property {Reading} position
 * @property {PlacedGraph & { format?: string | null }} graph
 * @property {import("./play/turn.js").Turn} play
 * @property {import("./play/turn.js").Explanation} explain
 * @property {Solution} solve
 * @property {LegalMoves} moves
 * @property {Grounds & { values: Value[] }} values
 * @property {Grounds & { values: Value[][], coordinates: Span[] }} table
 * @property {Period} period
 * @property {Quotient} quotient
 * @property {Check} check
 * @property {Proof} prove
 * @property {{ conjectures: Conjecture[], stopped?: string }} guess
 * @property {Run} run
 */

export {};
