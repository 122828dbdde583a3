// Draws rows of sticks, and turns strokes of the pointer and keys into moves.

/** @import { Run } from "./sticks.js" */

/**
 * @typedef {object} Controls
 * @property {boolean} splits Whether a heap may be split without taking from it.
 * @property {{ row: number, run: number, pieces: Run[] } | null} hint
 * @property {(place: string, before: number, taken: number, after: number) => void} cross
 */

/** @typedef {{ node: HTMLElement, place: string, index: number, size: number }} Stick */

import { button, classes, element, styled } from "../../dom.js";
import { moveFocus } from "../focus.js";
import { announce } from "../status.js";
import { range, total } from "./numbers.js";

/**
 * @param {Run[][]} rows
 * @param {Controls} controls
 */
export function drawSticks(rows, controls) {
  // A split opens a gap about as wide as a stick.
  const width = (/** @type {Run[]} */ runs) =>
    total(
      runs.map(
        ({ size, crossedBy }, run) =>
          size + Number(run > 0 && !crossedBy && !runs[run - 1].crossedBy),
      ),
    );
  const drawn = rows.map((runs, row) => drawRow(runs, row, controls));
  const sizes = { "--longest": Math.max(...rows.map(width)), "--rows": rows.length };
  const tip =
    controls.splits && element("p", { class: "note" }, "Press a dot to split the row there.");
  return styled(element("div", { class: "sticks" }, ...drawn, tip), sizes);
}

/**
 * @param {Run[]} runs
 * @param {number} row
 * @param {Controls} controls
 */
function drawRow(runs, row, { splits, hint, cross }) {
  /** @type {Stick[]} */
  const sticks = [];
  let count = 0;
  const drawn = runs.map(({ size, crossedBy }, run) => {
    const place = `${row}.${run}`;
    const hinted = hint?.row === row && hint.run === run ? hint.pieces : [];
    const marks = hinted.flatMap((piece) => range(piece.size).map(() => piece));
    const children = range(size).flatMap((index) => {
      count += 1;
      if (crossedBy) return element("span", { class: "stick" });
      const [key, name] = [`${row}.${count}`, `Row ${row + 1}, stick ${count}`];
      const style = classes("stick", marks[index]?.crossedBy && "hinted");
      const node = element("button", {
        type: "button",
        class: style,
        "data-key": key,
        "aria-label": name,
      });
      sticks.push({ node, place, index, size });
      if (!splits || index === 0) return node;
      const [left, right] = [marks[index - 1], marks[index]];
      const isCut = left !== right && !left?.crossedBy && !right?.crossedBy;
      const gap = {
        class: classes("gap", isCut && "hinted"),
        "data-key": `${key}-`,
        "aria-label": `Split row ${row + 1} before stick ${count}`,
      };
      return [button(gap, () => cross(place, index, 0, size - index)), node];
    });
    return element(
      "span",
      { class: classes("run", crossedBy && `crossed ${crossedBy}`) },
      ...children,
    );
  });
  const line = element(
    "div",
    { class: "row", role: "group", "aria-label": `Row ${row + 1}` },
    ...drawn,
  );
  const selection = new Selection(sticks, cross);
  listenToPointer(line, sticks, selection);
  listenToKeys(line, sticks, selection);
  return line;
}

class Selection {
  /** @type {Stick[]} */
  chosen = [];

  /**
   * @param {Stick[]} sticks
   * @param {Controls["cross"]} cross
   */
  constructor(sticks, cross) {
    this.sticks = sticks;
    this.cross = cross;
  }

  /** @param {Stick[]} chosen */
  set(chosen) {
    this.chosen = chosen;
    for (const stick of this.sticks) stick.node.classList.toggle("chosen", chosen.includes(stick));
  }

  crossOut() {
    const { chosen } = this;
    this.set([]);
    if (chosen.length === 0) return;
    const { place, index, size } = chosen[0];
    if (chosen.every((stick) => stick.place === place)) {
      this.cross(place, index, chosen.length, size - index - chosen.length);
    } else {
      announce("refused", "A stroke cannot jump a gap.", "Cross out sticks that stand together.");
    }
  }
}

/**
 * A stroke may start beside the sticks, as a pen's would.
 * @param {HTMLElement} line
 * @param {Stick[]} sticks
 * @param {Selection} selection
 */
function listenToPointer(line, sticks, selection) {
  let start = 0;
  const extend = (/** @type {PointerEvent} */ { clientX, pointerId }) => {
    if (!line.hasPointerCapture(pointerId)) return;
    const [from, to] = [Math.min(start, clientX), Math.max(start, clientX)];
    const pressed = sticks.filter(({ node }) => {
      const { left, right, width } = node.getBoundingClientRect();
      const slack = to - from > width / 2 ? width / 3 : 0;
      return left + slack <= to && from < right - slack;
    });
    selection.set(pressed);
  };
  line.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || (event.target instanceof Element && event.target.matches(".gap")))
      return;
    start = event.clientX;
    line.setPointerCapture(event.pointerId);
    extend(event);
  });
  line.addEventListener("pointermove", extend);
  line.addEventListener(
    "pointerup",
    ({ pointerId }) => line.hasPointerCapture(pointerId) && selection.crossOut(),
  );
  line.addEventListener("pointercancel", () => selection.set([]));
}

/**
 * @param {HTMLElement} line
 * @param {Stick[]} sticks
 * @param {Selection} selection
 */
function listenToKeys(line, sticks, selection) {
  let anchor = 0;
  const indexOf = (/** @type {Event} */ { target }) =>
    sticks.findIndex(({ node }) => node === target);
  line.addEventListener("keydown", (event) => {
    const here = indexOf(event);
    const step = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
    if (here >= 0 && step !== 0 && event.shiftKey) {
      event.preventDefault();
      if (selection.chosen.length === 0) anchor = here;
      const next = sticks[here + step]?.place === sticks[here].place ? here + step : here;
      selection.set(sticks.slice(Math.min(anchor, next), Math.max(anchor, next) + 1));
      moveFocus(sticks[here].node, sticks[next].node);
      announce("", `${selection.chosen.length} selected.`, "Enter crosses them out.");
    } else if (/^(Arrow|Escape|Tab)/.test(event.key)) {
      selection.set([]);
    }
  });
  line.addEventListener("click", (event) => {
    // A click with no count comes from a key or a screen reader.
    if (event.detail > 0 || indexOf(event) < 0) return;
    if (selection.chosen.length === 0) selection.set([sticks[indexOf(event)]]);
    selection.crossOut();
  });
}
