// A game of two coordinates, such as Wythoff's, as a token on a grid. The code `3.5` moves it to
// (3, 5).

/** @import { Reading } from "../../reports.js" */
/** @import { Board, Player } from "./index.js" */

import { button, classes, element } from "../../dom.js";
import { drawCells } from "./cells.js";
import { numbersIn } from "./numbers.js";

const FARTHEST = 32;

/** @param {Reading} reading */
export function openGrid({ position, parts }) {
  const start = parts.length === 1 && parts[0].game.coordinates === 2 && pointIn(position);
  return start ? grid(start, []) : null;
}

/** @param {string} text */
function pointIn(text) {
  const numbers = numbersIn(text, FARTHEST);
  return numbers?.length === 2 ? numbers : null;
}

/**
 * @param {number[]} token
 * @param {{ point: number[], by: Player }[]} trail The cells that it left, and who moved it on.
 * @returns {Board}
 */
function grid(token, trail) {
  return {
    position: token.join(" "),
    instructions: "Move the token to a marked cell. With a keyboard: arrows choose, Enter moves.",

    after(code, by) {
      const point = pointIn(code.replace(".", " "));
      return point && grid(point, [...trail, { point: token, by }]);
    },

    codeOf: ({ to }) => pointIn(to)?.join(".") ?? null,

    draw({ legal, hint, play }) {
      const targets = legal.flatMap(({ to }) => [pointIn(to)].filter((point) => point !== null));
      const points = [token, ...targets, ...trail.map(({ point }) => point)];
      const [width, height] = [0, 1].map(
        (axis) => Math.max(4, ...points.map((point) => point[axis])) + 1,
      );
      const open = new Set(targets.map((point) => point.join(".")));
      return drawCells("grid", height + 1, width + 1, (row, column) => {
        const [x, y] = [column - 1, height - 1 - row];
        const code = `${x}.${y}`;
        if (x < 0 || y < 0)
          return element(
            "span",
            { class: "tick", "aria-hidden": true },
            x !== y && `${Math.max(x, y)}`,
          );
        if (open.has(code)) {
          const style = classes("target", code === hint && "hinted");
          return button(
            { class: style, "data-key": code, "aria-label": `Move to (${x}, ${y})` },
            () => play(code),
          );
        }
        if (code === token.join("."))
          return element("span", {
            class: "token",
            role: "img",
            "aria-label": `The token, at (${x}, ${y})`,
          });
        const visit = trail.findLast(({ point }) => point.join(".") === code);
        return element("span", { class: visit && `trail ${visit.by}` });
      });
    },
  };
}
