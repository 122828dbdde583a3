// The Play view: a match against perfect play.

/** @import { Fault, LegalMoves } from "../reports.js" */
/** @import { Setup } from "./match.js" */

import { address, amend, go, toggle } from "../address.js";
import { Refusal, recall, settled } from "../api.js";
import { Catalogue } from "../catalogue.js";
import { byId, onPress, put } from "../dom.js";
import { Editor } from "../editor.js";
import { Form } from "../form.js";
import { Task, afterTyping, pause, unlessAborted } from "../task.js";
import { problem, sentence, titleAndRules } from "../wording.js";
import { keepingFocus } from "./focus.js";
import { Match } from "./match.js";
import { onTypedMove, showLog, showMoves } from "./move-list.js";
import { announce, announceTurn, hintText } from "./status.js";
import { explanation } from "./why.js";

/** Long enough to see one's own move before the reply. */
const THINKING_MILLISECONDS = 450;
const NEW_GAME = { move: null, hint: null };

const form = new Form("play-form", () => Object.keys(NEW_GAME));
const catalogue = new Catalogue("play-catalogue", (example) =>
  go({ ...example, ...NEW_GAME, edit: null }),
);
const editors = { game: new Editor("play-game"), position: new Editor("play-position") };
const task = new Task();
/** @type {Match | null} */
let shown = null;

onPress("hint", () => toggle("hint"));
onPress("why", () => toggle("why"));
onPress("edit", () => go({ ...NEW_GAME, edit: address().settings.has("edit") ? null : "1" }));
onPress("restart", () => go({ ...NEW_GAME, edit: null }));
onPress("undo", () => shown && go({ move: shown.codes.slice(0, lastOwnMove(shown)), hint: null }));
onTypedMove((position) => play(`=${position}`));

/** @param {URLSearchParams} settings */
export function show(settings) {
  const values = form.show(settings);
  Object.values(editors).forEach((editor) => editor.refresh());
  for (const name of ["hint", "why", "edit"]) byId(name).ariaPressed = String(settings.has(name));
  task.start(String(settings), async (signal) => {
    await afterTyping(signal);
    const match = await open(values, settings, signal);
    shown = match;
    byId("board").classList.toggle("stale", !match);
    if (!match) return;
    const failure = await settled(takeTurn(match, settings));
    if (failure) announce("refused", "There is no answer.", sentence(failure.message));
  });
}

export function leave() {
  task.stop();
}

/**
 * The match that the address describes, or null with the fault marked in its field.
 * @param {Record<string, string>} values
 * @param {URLSearchParams} settings
 * @param {AbortSignal} signal
 */
async function open(values, settings, signal) {
  const example = await catalogue.show(values.game);
  if (example && !settings.has("position") && example.position !== values.position) {
    signal.throwIfAborted();
    // This starts the work afresh, and so aborts the rest of this run.
    amend({ position: example.position });
  }
  signal.throwIfAborted();
  const game = values.game.trim()
    ? await settled(recall("game", { game: values.game }, signal))
    : null;
  if (game instanceof Refusal) return refuse("game", game.fault);
  /** @type {Setup} */
  const setup = {
    game: game ? values.game : "",
    position: values.position,
    misere: values.play === "misere",
    first: values.first === "computer" ? "computer" : "you",
  };
  const match = new Match(setup, signal);
  const reading = await settled(match.replay(settings.getAll("move")));
  if (reading instanceof Refusal) return refuse("position", reading.fault);
  Object.values(editors).forEach((editor) => editor.mark(null));
  const { title, rules } = game
    ? titleAndRules(game)
    : { title: "A sum of games", rules: "Move in any one part." };
  const ending = `Whoever moves last ${setup.misere ? "loses" : "wins"}.`;
  put(byId("play-title"), title);
  put(byId("play-rules"), [rules, ending, ...reading.warnings.map(sentence)].join(" "));
  return match;
}

/**
 * @param {"game" | "position"} field
 * @param {Fault} fault
 */
function refuse(field, fault) {
  for (const [name, editor] of Object.entries(editors)) editor.mark(name === field ? fault : null);
  announce("refused", `The ${field} cannot be read.`, "The fault is marked under “Set up”.");
  byId("reason").hidden = true;
  return null;
}

/**
 * Draws the match as it stands, then gives the hint or makes the computer's move.
 * @param {Match} match
 * @param {URLSearchParams} settings
 */
async function takeTurn(match, settings) {
  const legal = await match.legalMoves();
  const editing = settings.has("edit") && match.now.board.drawEditor !== undefined;
  const mover = legal.moves.length > 0 && !editing ? match.now.player : null;
  const broken = match.codes.length < settings.getAll("move").length;
  byId("hint").ariaDisabled = String(mover !== "you");
  byId("undo").ariaDisabled = String(lastOwnMove(match) < 0);
  byId("edit").hidden = !match.now.board.drawEditor;
  draw(match, legal, editing, null);
  if (editing)
    announce("", "Editing.", "Press two vertices to join or part them, and “Edit graph” to play.");
  else if (broken)
    announce(
      "refused",
      `Move ${match.codes.length + 1} of this link is not legal.`,
      "The game goes on from before it.",
    );
  else announceTurn(match, mover);
  await explain(match, settings.has("why"));
  if (mover === "computer") {
    const [move] = await Promise.all([
      match.bestMove(),
      pause(THINKING_MILLISECONDS, match.signal),
    ]);
    amend({ move: [...match.codes, match.codeOf(move)] });
  } else if (mover === "you" && settings.has("hint")) {
    const solution = await match.solve();
    const [move] = solution.winning_moves;
    if (move) draw(match, legal, editing, match.codeOf(move));
    announce("", "Hint.", hintText(solution, lastOwnMove(match) < 0));
  }
}

/**
 * @param {Match} match
 * @param {LegalMoves} legal
 * @param {boolean} editing
 * @param {string | null} hint
 */
function draw(match, legal, editing, hint) {
  const { board } = match.now;
  const scene = { legal: legal.moves, hint, play };
  keepingFocus(byId("board"), () => {
    const drawing = editing && board.drawEditor?.((position) => go({ position }));
    put(byId("board"), drawing || board.draw(scene));
  });
  put(byId("instructions"), !editing && board.instructions);
  showMoves(match, legal, scene);
  showLog(match);
}

/**
 * @param {Match} match
 * @param {boolean} wanted
 */
async function explain(match, wanted) {
  const reason = wanted ? await settled(explanation(match)) : [];
  put(byId("reason-body"), ...(reason instanceof Refusal ? [problem(reason.fault)] : reason));
  byId("reason").hidden = !wanted;
}

/**
 * Plays the first legal one of the moves that the user may have meant.
 * @param {string[]} codes
 */
function play(...codes) {
  const match = shown;
  if (match?.now.player !== "you" || match.signal.aborted) return;
  unlessAborted(match.signal, async () => {
    for (const code of codes) {
      const next = await settled(match.after(code));
      match.signal.throwIfAborted();
      if (next instanceof Refusal)
        return announce("refused", "There is no answer.", sentence(next.message));
      if (next) return go({ move: [...match.codes, code], hint: null });
    }
    announce("refused", "The rules do not allow that move.", "Try another.");
  });
}

/** @param {Match} match */
function lastOwnMove(match) {
  return match.turns.slice(0, -1).findLastIndex(({ player }) => player === "you");
}
