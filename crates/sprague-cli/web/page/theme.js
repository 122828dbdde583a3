// Light or dark: the system's choice, until the reader makes their own.

import { byId, element, onPress, styled } from "./dom.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;
const changes = new EventTarget();
/** @type {Map<string, string>} */
const colours = new Map();

export function startTheme() {
  apply(storage()?.getItem("theme"));
  systemIsDark.addEventListener("change", () => apply(root.dataset.theme));
  onPress("theme", () => {
    apply(isDark() ? "light" : "dark");
    storage()?.setItem("theme", isDark() ? "dark" : "light");
  });
}

/** @param {() => void} redraw */
export function onThemeChange(redraw) {
  changes.addEventListener("change", redraw);
}

/**
 * A colour of the style sheet, as `rgb(…)` for a canvas.
 * @param {string} name
 */
export function colour(name) {
  const known = colours.get(name);
  if (known) return known;
  const sample = root.appendChild(styled(element("i"), { color: `var(--${name})` }));
  const { color } = getComputedStyle(sample);
  sample.remove();
  colours.set(name, color);
  return color;
}

/**
 * The red, green and blue of a colour of the style sheet.
 * @param {string} name
 */
export function channels(name) {
  return (colour(name).match(/\d+/g) ?? []).map(Number);
}

/** @param {string | null | undefined} theme */
function apply(theme) {
  if (theme) root.dataset.theme = theme;
  byId("theme").ariaPressed = String(isDark());
  colours.clear();
  changes.dispatchEvent(new Event("change"));
}

function isDark() {
  return root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches;
}

/** A browser that blocks cookies throws at the mere mention of its storage. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}
