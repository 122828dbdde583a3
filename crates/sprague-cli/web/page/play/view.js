// The Play view: a match against the engine.

/** @import { Fault } from "../reports.js" */
/** @import { Scene } from "./boards/index.js" */
/** @import { Setup } from "./match.js" */
/** @import { Offer } from "./turn.js" */

import { address, amend, go, toggle } from "../address.js";
import { Refusal, recall, settled } from "../api.js";
import { Catalogue } from "../catalogue.js";
import { byId, onPress, put } from "../dom.js";
import { Editor } from "../editor.js";
import { Form } from "../form.js";
import { Task, afterTyping, pause, unlessAborted } from "../task.js";
import { openingComment, sentence, titleAndRules, withCode } from "../wording.js";
import { keepingInView } from "./boards/fit.js";
import { drawGraphEditor, editableGraph } from "./boards/graph-editor.js";
import { drawBoards, instructions, isMixed } from "./boards/index.js";
import { keepingFocus } from "./focus.js";
import { Match } from "./match.js";
import { onTypedMove, showLog, showMoves } from "./move-list.js";
import { OUT_OF_REACH, announce, announceTurn, hintText } from "./status.js";
import { explain } from "./why.js";

/** Long enough to see one's own move before the reply. */
const THINKING_MILLISECONDS = 450;
const NEW_GAME = { move: null, hint: null };
const SUM = { title: "A sum of games", rules: "Move in any one part." };

const form = new Form("play-form", () => Object.keys(NEW_GAME));
const catalogue = new Catalogue("play-catalogue", (example) =>
  go({ ...example, ...NEW_GAME, edit: null }),
);
const editors = { game: new Editor("play-game"), position: new Editor("play-position") };
const task = new Task();
/**
 * The match on the board. After a failure it is still there, though no longer the address's.
 * @type {Match | null}
 */
let shown = null;
/**
 * What the board shows. A large one is slow to draw, and would let go of what is pressed.
 * @type {unknown[]}
 */
let drawn = [];
/** The address after the computer's last move, if that move was only a guess. */
let afterGuess = "";

onPress("hint", () => toggle("hint"));
onPress("why", () => toggle("why"));
onPress("edit", () => toggle("edit"));
onPress("retry", retry);
onPress("restart", () => go({ ...NEW_GAME, edit: null }));
onPress("undo", () => {
  if (shown) go({ move: shown.codes.slice(0, shown.players.lastIndexOf("you")), hint: null });
});
onTypedMove(play);

/** @param {URLSearchParams} settings */
export function show(settings) {
  const values = form.show(settings);
  Object.values(editors).forEach((editor) => editor.refresh());
  for (const name of ["hint", "why", "edit"]) byId(name).ariaPressed = String(settings.has(name));
  task.start(String(settings), async (signal) => {
    byId("retry").hidden = true;
    await afterTyping(signal);
    const failure = await settled(run(values, settings, signal));
    if (failure) fail(failure);
  });
}

export function leave() {
  task.stop();
}

function retry() {
  task.stop();
  show(address().settings);
}

/** @param {Refusal} refusal */
function fail({ message }) {
  announce("refused", "There is no answer.", sentence(message));
  byId("retry").hidden = false;
}

/**
 * Shows the match that the address describes, or marks the fault in its field.
 * @param {Record<string, string>} values
 * @param {URLSearchParams} settings
 * @param {AbortSignal} signal
 */
async function run(values, settings, signal) {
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
  if (game instanceof Refusal) return refuse("game", game);
  /** @type {Setup} */
  const setup = {
    game: game ? values.game : "",
    position: values.position,
    misere: values.play === "misere",
    first: values.first === "computer" ? "computer" : "you",
  };
  if (!setup.position.trim())
    return refuse("position", new Refusal({ kind: "input", message: "give a position" }));
  const start = await settled(Match.open(setup, [], signal));
  if (start instanceof Refusal) return refuse("position", start);
  mark(null, null);
  showHeading(start);
  const graph = game?.shape === "other" ? editableGraph(start.turn) : null;
  byId("edit").hidden = !graph;
  if (!graph || !settings.has("edit"))
    return takeTurn(await Match.open(setup, settings.getAll("move"), signal), settings);
  // The moves stay in the address until the graph changes.
  present(
    null,
    drawGraphEditor(graph, (position) => go({ position, ...NEW_GAME })),
  );
  announce("", "Editing.", "Press two vertices to join or part them, and “Edit graph” to play.");
}

/**
 * @param {"game" | "position" | null} field
 * @param {Fault | null} fault
 */
function mark(field, fault) {
  for (const [name, editor] of Object.entries(editors)) editor.mark(name === field ? fault : null);
  byId("board").classList.toggle("stale", fault !== null);
  byId("board").inert = fault !== null;
}

/**
 * @param {"game" | "position"} field
 * @param {Refusal} refusal
 */
function refuse(field, refusal) {
  if (["connection", "internal"].includes(refusal.fault.kind)) throw refusal;
  mark(field, refusal.fault);
  present(null);
  put(byId("play-title"), "Play");
  put(byId("play-rules"));
  announce("refused", `The ${field} cannot be played.`, "The cause is marked under “Set up”.");
}

/**
 * The title is that of the position's own games, whatever is named beside it.
 * @param {Match} start
 */
function showHeading({ turn, setup }) {
  const { title, rules } = isMixed(turn) || !turn.games[0] ? SUM : titleAndRules(turn.games[0]);
  const ending = `Whoever moves last ${setup.misere ? "loses" : "wins"}.`;
  // The rules that are typed beside a position need not be its own.
  const isOwn = !isMixed(turn) && setup.game.includes(`game ${turn.games[0]?.name.split(":")[0]}(`);
  const comment = isOwn && openingComment(setup.game);
  put(byId("play-title"), title);
  put(
    byId("play-rules"),
    ...withCode([comment || rules, ending, ...turn.warnings.map(sentence)].join(" ")),
  );
}

/**
 * Puts a drawing on the board, and sets the controls for a match or for none.
 * @param {Match | null} match
 * @param {HTMLElement} [drawing]
 */
function present(match, drawing) {
  shown = match;
  if (!match) drawn = [];
  if (drawing) keepingFocus(byId("board"), () => keepingInView(() => put(byId("board"), drawing)));
  put(byId("instructions"), match?.mover && instructions(match.turn));
  byId("hint").ariaDisabled = String(match?.mover !== "you");
  byId("undo").ariaDisabled = String(!match?.players.includes("you"));
  byId("choices").hidden = !match?.mover;
  if (match) showLog(match);
  else byId("record").hidden = byId("reason").hidden = true;
}

/**
 * @param {Match} match
 * @param {Offer | null} hint
 */
function draw(match, hint) {
  /** @type {Scene["through"]} */
  const through = (part, spots) => onOwnTurn((now) => now.through(part, spots));
  const scene = { turn: match.turn, players: match.players, hint, play, through };
  const subject = [match.turn, match.setup.first, hint];
  if (subject.every((item, index) => item === drawn[index])) return present(match);
  drawn = subject;
  present(match, drawBoards(scene));
  showMoves(scene);
}

/**
 * Draws the match as it stands, then gives the hint or makes the computer's move.
 * @param {Match} match
 * @param {URLSearchParams} settings
 */
async function takeTurn(match, settings) {
  const { mover, codes, turn, signal } = match;
  draw(match, null);
  if (turn.refused === null)
    announceTurn(match, afterGuess === JSON.stringify([match.setup, codes]));
  else {
    const headline = `Move ${codes.length + 1} of this link is not legal.`;
    announce("refused", headline, "The game goes on from before it.");
  }
  if (mover !== "computer")
    unlessAborted(signal, () => explain(settings.has("why") ? match : null));
  if (mover === "computer") {
    // What the card says is about the position before the user's move.
    put(byId("reason-body"));
    const [advice] = await Promise.all([match.advice(), pause(THINKING_MILLISECONDS, signal)]);
    const move = [...codes, (advice?.move ?? turn.moves[0]).code];
    afterGuess = advice?.perfect ? "" : JSON.stringify([match.setup, move]);
    amend({ move });
  } else if (mover === "you" && settings.has("hint")) {
    const advice = await match.advice();
    if (!advice) return;
    const text = await hintText(match, advice);
    if (advice.outcome !== "P") draw(match, advice.move);
    document.querySelector("#board .hinted")?.scrollIntoView({ block: "nearest" });
    announce("", "Hint.", text);
  } else if (mover === "you" && codes.length === 0 && turn.refused === null) {
    const advice = await settled(match.advice());
    if (!(advice instanceof Refusal) && !advice?.perfect) announce("", "Your move.", OUT_OF_REACH);
  }
}

/**
 * Asks a question for the user's move. A press on a board that a failure has left behind tries again.
 * @template Answer
 * @param {(match: Match) => Promise<Answer>} ask
 * @returns {Promise<Answer | undefined>}
 */
async function onOwnTurn(ask) {
  const match = shown;
  if (match?.mover !== "you" || match.signal.aborted) {
    if (!byId("retry").hidden) retry();
    return;
  }
  try {
    return await ask(match);
  } catch (error) {
    if (error instanceof Refusal) fail(error);
    else if (!match.signal.aborted) throw error;
  }
}

/**
 * Plays the first legal one of the moves that the user may have meant.
 * @param {string[]} codes
 */
function play(...codes) {
  onOwnTurn(async (match) => {
    const objections = [];
    for (const code of codes) {
      const objection = await match.objection(code);
      if (objection === null) return go({ move: [...match.codes, code], hint: null });
      objections.push(objection);
    }
    announce("refused", "The rules do not allow that.", sentence(objections[0]));
  });
}
