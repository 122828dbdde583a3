// Keeps a form and the address in step. A field's name is its setting, and what the HTML puts in
// it is the default.

import { go } from "./address.js";
import { find } from "./dom.js";

export class Form {
  #form;
  #defaults;

  /**
   * @param {string} id
   * @param {(name: string) => string[]} [outdated] The settings that a change of a field removes.
   */
  constructor(id, outdated = () => []) {
    this.#form = find(id, HTMLFormElement);
    this.#defaults = new FormData(this.#form);
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("input", ({ target }) => {
      const { name, value, type } = /** @type {HTMLInputElement} */ (target);
      if (!name) return;
      const removals = Object.fromEntries(outdated(name).map((setting) => [setting, null]));
      go({ ...removals, [name]: value }, type.startsWith("text") ? `typing ${name}` : undefined);
    });
  }

  /**
   * Shows the settings in the fields, and returns them with the defaults filled in.
   * @param {URLSearchParams} settings
   */
  show(settings) {
    /** @type {Record<string, string>} */
    const values = {};
    for (const [name, fallback] of this.#defaults) {
      const field = /** @type {HTMLInputElement} */ (this.#form.elements.namedItem(name));
      values[name] = settings.get(name) ?? String(fallback);
      if (field.value !== values[name]) field.value = values[name];
    }
    return values;
  }
}
