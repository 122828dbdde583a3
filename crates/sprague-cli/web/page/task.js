// Work of which only the latest matters.

export class Task {
  #controller = new AbortController();
  /** @type {string | null} */
  #subject = null;

  /**
   * Abandons the work in hand and starts this, unless both have the same subject.
   * @param {unknown} subject
   * @param {(signal: AbortSignal) => Promise<unknown>} work
   */
  start(subject, work) {
    const key = JSON.stringify(subject);
    if (key === this.#subject) return;
    this.stop();
    this.#subject = key;
    unlessAborted(this.#controller.signal, work);
  }

  stop() {
    this.#controller.abort();
    this.#controller = new AbortController();
    this.#subject = null;
  }
}

/**
 * Runs work for which being aborted is no error.
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => Promise<unknown>} work
 */
export function unlessAborted(signal, work) {
  work(signal).catch((error) => {
    if (error !== signal.reason) reportError(error);
  });
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/**
 * Waits a moment if the user is typing, since the next key would make the work useless.
 * @param {AbortSignal} signal
 */
export async function afterTyping(signal) {
  if (document.activeElement?.matches("textarea, input:not([type])")) await pause(150, signal);
}
