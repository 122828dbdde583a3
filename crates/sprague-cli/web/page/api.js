// Questions to the server.

/** @import { Answers, Fault } from "./reports.js" */

/** A question that got no answer. */
export class Refusal extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(fault.message);
    this.fault = fault;
  }
}

/**
 * Aborting the signal closes the connection, which stops the server's work too.
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {object} question
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Route]>}
 */
export async function ask(route, question, signal) {
  // The server then gives its advice in plain words, and not as JSON fields.
  const headers = { "sprague-client": "page" };
  const request = { method: "POST", headers, body: JSON.stringify(question), signal };
  let response, answer;
  try {
    response = await fetch(`api/${route}`, request);
    answer = await response.json();
  } catch {
    signal?.throwIfAborted();
    const help = "start `sprague serve` again, and reload the page";
    throw new Refusal({ kind: "connection", message: "the server does not answer", help });
  }
  signal?.throwIfAborted();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

const MAX_REMEMBERED = 500;
const remembered = new Map();

/**
 * As `ask`, for small questions that come up again and again.
 * @type {typeof ask}
 */
export async function recall(route, question, signal) {
  const key = JSON.stringify([route, question]);
  const answer = remembered.get(key) ?? (await ask(route, question, signal));
  signal?.throwIfAborted();
  if (!answer.stopped) remembered.set(key, answer);
  if (remembered.size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value);
  return answer;
}

/**
 * Waits for an answer, and hands back a refusal in its place rather than throwing it.
 * @template T
 * @param {Promise<T>} answer
 * @returns {Promise<T | Refusal>}
 */
export function settled(answer) {
  return answer.catch((error) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
}
