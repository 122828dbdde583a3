// The address holds all the state, as in #play?game=nim&position=3+5. Views change the address and
// draw what it says, so links and the Back button need no code of their own.

/** @typedef {Record<string, string | string[] | null>} Changes Null removes a setting. */

/** @type {string | undefined} */
let lastGesture;
let listener = () => {};

export function address() {
  const [view, ...query] = location.hash.slice(1).split("?");
  return { view: view || "play", settings: new URLSearchParams(query.join("?")) };
}

/**
 * Calls `show` now, and whenever the address changes.
 * @param {() => void} show
 */
export function follow(show) {
  listener = show;
  addEventListener("popstate", () => {
    lastGesture = undefined;
    show();
  });
  show();
}

/**
 * Makes a step that Back undoes. Changes in a row by one gesture, such as typing, are one step.
 * @param {Changes} changes
 * @param {string} [gesture]
 */
export function go(changes, gesture) {
  const continues = gesture !== undefined && gesture === lastGesture;
  lastGesture = gesture;
  change(changes, continues ? "replaceState" : "pushState");
}

/**
 * Adds to the present step, for what follows from it without the user.
 * @param {Changes} changes
 */
export function amend(changes) {
  change(changes, "replaceState");
}

/**
 * Turns a setting on or off.
 * @param {string} name
 */
export function toggle(name) {
  go({ [name]: address().settings.has(name) ? null : "1" });
}

/**
 * @param {Changes} changes
 * @param {"pushState" | "replaceState"} method
 */
function change(changes, method) {
  const { view, settings } = address();
  for (const [name, value] of Object.entries(changes)) {
    settings.delete(name);
    for (const item of [value ?? []].flat()) settings.append(name, item);
  }
  const hash = settings.size > 0 ? `#${view}?${settings}` : `#${view}`;
  if (hash !== location.hash) history[method](null, "", hash);
  listener();
}
