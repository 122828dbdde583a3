// A board, a word or a plane of coordinates, as square cells.

/** @import { Picture } from "../turn.js" */
/** @import { Picker } from "./picker.js" */

import { classes, element, styled } from "../../dom.js";

const SIDES = Object.entries({ left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] });

/**
 * @param {Picture} picture
 * @param {Picker} picker
 * @param {number} first The number of its first spot.
 */
export function drawCells({ spots, form }, picker, first) {
  const columns = Math.max(...spots.map(({ x }) => x)) + 1;
  const rows = Math.max(...spots.map(({ y }) => y)) + 1;
  const at = new Map(spots.map((spot) => [`${spot.x} ${spot.y}`, spot]));
  const cells = spots.map(({ x, y, mark, gone, turn }, index) => {
    const node = picker.draw(first + index);
    node.append(mark);
    // This tells X from O, B from W and a from b, and never changes in play.
    if (mark) node.classList.add(mark.charCodeAt(0) % 2 ? "light" : "dark");
    // What one move has covered is one tile.
    for (const [side, [right, down]] of gone ? SIDES : []) {
      const beside = at.get(`${x + right} ${y + down}`);
      node.classList.toggle(side, beside?.gone === true && beside.turn === turn);
    }
    return placed(node, x, y);
  });
  const isPlane = form === "plane";
  const ticks = [
    ...Array.from({ length: columns }, (_, x) => tick(x + Number(!isPlane), x, rows)),
    ...Array.from({ length: rows > 1 ? rows : 0 }, (_, y) =>
      tick(isPlane ? rows - 1 - y : y + 1, -1, y),
    ),
  ];
  const attributes = {
    class: classes("cells", isPlane && "plane"),
    role: "group",
    "aria-label": "Board",
  };
  const grid = element("div", attributes, ...cells, ...ticks);
  listenToDrags(grid, cells, picker, first);
  return styled(grid, { "--rows": rows, "--columns": columns });
}

/**
 * @param {HTMLElement} node
 * @param {number} x
 * @param {number} y
 */
function placed(node, x, y) {
  return styled(node, { "grid-area": `${y + 1} / ${x + 2}` });
}

/**
 * @param {number} number
 * @param {number} x
 * @param {number} y
 */
function tick(number, x, y) {
  return placed(element("span", { class: "tick", "aria-hidden": true }, String(number)), x, y);
}

/**
 * A drag presses the cells on its way, or else its two ends.
 * @param {HTMLElement} grid
 * @param {HTMLElement[]} cells
 * @param {Picker} picker
 * @param {number} first The number of the first cell's spot.
 */
export function listenToDrags(grid, cells, picker, first) {
  /** @type {number[]} */
  let way = [];
  const extend = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    const under = document.elementFromPoint(clientX, clientY);
    const cell = cells.findIndex((node) => node === under && node.matches("button"));
    if (cell >= 0 && !way.includes(cell)) way.push(cell);
    return cell;
  };
  grid.addEventListener("pointerdown", (event) => {
    way = [];
    extend(event);
  });
  grid.addEventListener("pointermove", (event) => way.length > 0 && event.buttons && extend(event));
  grid.addEventListener("pointerup", (event) => {
    const last = way.length > 0 ? extend(event) : -1;
    const attempts = [way, [way[0], last]].map((cells) => cells.map((cell) => first + cell));
    if (last >= 0 && last !== way[0]) picker.drag(attempts, first, cells.length);
    way = [];
  });
}
