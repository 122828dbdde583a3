// A text area that marks the place of an error in its text.

/** @import { Fault, Place } from "./reports.js" */

import { element, find, put } from "./dom.js";
import { problem } from "./wording.js";

export class Editor {
  #copy = element("pre", { "aria-hidden": true });
  #message;

  /** @param {string} id */
  constructor(id) {
    const area = find(id, HTMLTextAreaElement);
    const frame = element("div", { class: "editor" });
    this.area = area;
    this.#message = element("div", { id: `${id}-problem`, role: "alert" });
    area.replaceWith(frame, this.#message);
    frame.append(this.#copy, area);
    Object.assign(area, { spellcheck: false, autocapitalize: "off" });
    area.setAttribute("aria-describedby", this.#message.id);
    area.addEventListener("scroll", () => (this.#copy.scrollTop = area.scrollTop));
  }

  /** Follows the text, and takes away the mark if the text has changed. */
  refresh() {
    if (this.#copy.textContent !== this.#text) put(this.#copy, this.#text);
  }

  /** @param {Fault | null} fault */
  mark(fault) {
    this.area.ariaInvalid = String(fault !== null);
    put(this.#message, fault && problem(fault));
    const text = this.#text;
    if (!fault) return put(this.#copy, text);
    const [start, end] = locate(this.area.value, fault.place) ?? [0, this.area.value.length];
    put(
      this.#copy,
      text.slice(0, start),
      element("mark", {}, text.slice(start, end)),
      text.slice(end),
    );
  }

  /** The last space keeps an empty line open, and takes the mark of something missing. */
  get #text() {
    return `${this.area.value || this.area.placeholder} `;
  }
}

/**
 * Where a place lies in `text`. The server counts characters, and JavaScript their UTF-16 units.
 * @param {string} text
 * @param {Place | null | undefined} place
 */
function locate(text, place) {
  const offset = place ? text.indexOf(place.text) : -1;
  if (!place || offset < 0) return null;
  const linesBefore = place.text.split("\n").slice(0, place.line - 1);
  const lineStart = offset + linesBefore.reduce((total, line) => total + line.length + 1, 0);
  const characters = [...text.slice(lineStart), " "];
  const units = (/** @type {number} */ count) => characters.slice(0, count).join("").length;
  const first = place.column - 1;
  return [lineStart + units(first), lineStart + units(first + Math.max(place.length, 1))];
}
