// The engine's report on a game in progress. See `play` in docs/reference/server.md.

/** @import { Basis, Grounds } from "../reports.js" */

/**
 * @typedef {object} Offer A legal move.
 * @property {string} code
 * @property {string} text
 * @property {string} to
 * @property {number} part
 * @property {number[]} spots
 * @property {number[][]} cuts
 * @property {number[] | null} leaves
 */

/**
 * @typedef {object} Spot A cell or a vertex.
 * @property {string} name
 * @property {string} mark
 * @property {number} x
 * @property {number} y
 * @property {boolean} token
 * @property {string[]} [tokens] Their names, in a game that has several.
 * @property {boolean} open
 * @property {boolean} gone
 * @property {number | null} turn
 * @property {boolean} chosen
 */

/**
 * @typedef {{ from: number, to: number, gone: boolean }} Link
 * @typedef {{ origin: number, part: number | null, playable: boolean }} Place
 * @typedef {Place & { kind: "sticks", size: number, splits: boolean }} Heap
 * @typedef {Place & { kind: "crossed", size: number, turn: number }} Crossed
 * @typedef {Place & { kind: "text", text: string, drawing: string | null }} Written
 * @typedef {{
 *   form: "cells" | "plane" | "graph" | "row",
 *   directed: boolean,
 *   spots: Spot[],
 *   links: Link[],
 * }} Picture
 * @typedef {Place & Picture & { kind: "diagram" }} Diagram
 * @typedef {{ component: number, name: string, game: string, text: string, diagram: Picture | null }} Member
 * @typedef {Place & { kind: "compound", members: Member[] }} Compound
 * @typedef {Heap | Crossed | Written | Diagram | Compound} Board
 * @typedef {{ outcome: "P" | "N" | "D" | null, basis: Basis | null, perfect: boolean, move: Offer }} Advice
 * @typedef {Grounds & { steps: string[] }} Explanation
 */

/**
 * @typedef {object} Turn
 * @property {string} position
 * @property {{ name: string, game: string }[]} games
 * @property {string[]} warnings
 * @property {{ text: string, player: number }[]} history
 * @property {string | null} refused
 * @property {number} player
 * @property {boolean} entailed
 * @property {Board[]} boards
 * @property {Offer[]} moves
 * @property {boolean} all_moves_listed
 * @property {Advice | null} advice
 */

export {};
