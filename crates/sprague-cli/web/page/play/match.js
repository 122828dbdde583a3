// A match is its set-up and a list of moves. The server judges every move; the page knows no rules
// beyond how to draw them.
//
// A move is written in its board's own short code, or as `=` and the position that it leaves.

/** @import { Move, Reading } from "../reports.js" */
/** @import { Board, Player } from "./boards/index.js" */

/** @typedef {{ game: string, position: string, misere: boolean, first: Player }} Setup */

/**
 * @typedef {object} Turn
 * @property {Board} board
 * @property {Player} player Who is to move.
 * @property {{ by: Player, text: string }} [last] The move that led here.
 */

import { Refusal, recall, settled } from "../api.js";
import { openBoard } from "./boards/index.js";

const MAX_LISTED = 400;

/**
 * Moves that the server has offered, and so need not judge.
 * @type {Map<string, Move>}
 */
const offered = new Map();

/** @param {Player} player */
export function opponent(player) {
  return player === "you" ? "computer" : "you";
}

export class Match {
  /** @type {Turn[]} */
  turns = [];
  /** @type {string[]} */
  codes = [];

  /**
   * @param {Setup} setup
   * @param {AbortSignal} signal
   */
  constructor(setup, signal) {
    this.setup = setup;
    this.signal = signal;
  }

  get now() {
    return this.turns[this.turns.length - 1];
  }

  /**
   * Plays the moves from the start, as far as they are legal.
   * @param {string[]} codes
   * @returns {Promise<Reading>} How the start was read.
   */
  async replay(codes) {
    const { game, position, first } = this.setup;
    const reading = await recall("position", { game, position }, this.signal);
    this.turns = [{ board: await openBoard(reading, this.signal), player: first }];
    for (const code of codes) {
      const next = await this.after(code);
      if (!next) break;
      this.turns.push(next);
      this.codes.push(code);
    }
    return reading;
  }

  /**
   * The turn that follows a move, or null if the move is not legal.
   * @param {string} code
   * @returns {Promise<Turn | null>}
   */
  async after(code) {
    const { board, player } = this.now;
    const drawn = code.startsWith("=") ? null : board.after(code, player);
    const position = code.startsWith("=") ? code.slice(1) : drawn?.position;
    if (position === undefined) return null;
    const move = offered.get(this.#key(code)) ?? (await this.#judge(position, drawn !== null));
    if (!move) return null;
    const question = { game: this.setup.game, position: move.to };
    return {
      board:
        drawn ?? (await openBoard(await recall("position", question, this.signal), this.signal)),
      player: move.kind === "carry-on" ? player : opponent(player),
      last: { by: player, text: move.text },
    };
  }

  /**
   * The code of a move that the server offered.
   * @param {Move} move
   */
  codeOf(move) {
    const code = (move.kind === "ordinary" && this.now.board.codeOf(move)) || `=${move.to}`;
    offered.set(this.#key(code), move);
    return code;
  }

  legalMoves() {
    return recall("moves", { ...this.#question, max_moves: MAX_LISTED }, this.signal);
  }

  solve(misere = this.setup.misere) {
    return recall("solve", { ...this.#question, misere, max_moves: 1 }, this.signal);
  }

  /** A move that wins, or else one that keeps a draw, or else the first. */
  async bestMove() {
    const { winning_moves, outcome, stopped } = await this.solve();
    if (winning_moves.length > 0) return winning_moves[0];
    if (stopped) throw new Refusal({ kind: "time", message: stopped });
    const { moves } = await this.legalMoves();
    const { game, misere } = this.setup;
    for (const move of outcome === "D" ? moves : []) {
      const question = { game, position: move.to, misere, value_only: true };
      if ((await recall("solve", question, this.signal)).outcome === "D") return move;
    }
    return moves[0];
  }

  get #question() {
    return { game: this.setup.game, position: this.now.board.position };
  }

  /** @param {string} code */
  #key(code) {
    return JSON.stringify([this.setup.game, this.setup.position, this.codes, code]);
  }

  /**
   * @param {string} after
   * @param {boolean} onBoard
   */
  async #judge(after, onBoard) {
    const leadsThere = (/** @type {Move} */ move) => move.to === after;
    const listed = onBoard ? null : (await this.legalMoves()).moves.find(leadsThere);
    if (listed) return listed;
    if (!this.setup.game) return (await this.solve()).winning_moves.find(leadsThere);
    const verdict = await settled(recall("move", { ...this.#question, after }, this.signal));
    if (!(verdict instanceof Refusal)) return verdict.move;
    if (verdict.fault.kind === "input") return null;
    throw verdict;
  }
}
