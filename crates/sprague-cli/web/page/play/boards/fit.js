// What is too wide for the screen says so. A board then scrolls, and a row goes on in further lines.

import { byId, element } from "../../dom.js";

const board = byId("board");
const all = (/** @type {string} */ selector) => [...board.querySelectorAll(selector)];

// The notes change the height of the board, which an observer may not do while it reports.
let width = 0;
new ResizeObserver(([{ contentRect }]) => {
  if (contentRect.width !== width) requestAnimationFrame(() => keepingInView(() => {}));
  width = contentRect.width;
}).observe(board);

/**
 * Redraws the boards. Each stays scrolled as it was, unless its hint or its token would be hidden.
 * @param {() => void} redraw
 */
export function keepingInView(redraw) {
  const offsets = all(".scroller").map(({ scrollLeft }) => scrollLeft);
  redraw();
  addNotes();
  for (const [index, scroller] of all(".scroller").entries()) {
    scroller.scrollLeft = offsets[index] ?? 0;
    const target = scroller.querySelector(".hinted") ?? scroller.querySelector(".token");
    if (!target) continue;
    const [frame, box] = [scroller.getBoundingClientRect(), target.getBoundingClientRect()];
    if (box.left < frame.left || box.right > frame.right)
      scroller.scrollLeft += (box.left + box.right - frame.left - frame.right) / 2;
  }
}

function addNotes() {
  for (const old of all(".fit")) old.remove();
  for (const old of all(".cut")) old.classList.remove("cut");
  const wide = all(".scroller").filter((it) => it.scrollWidth > it.clientWidth + 1);
  const rows = all(".row").map((row) => {
    const tops = [...row.querySelectorAll(".slot")].map((it) => it.getBoundingClientRect().top);
    return { row, sticks: tops.length, lines: new Set(tops).size };
  });
  const note = (/** @type {string} */ text) => element("p", { class: "note fit" }, text);
  for (const scroller of wide) {
    scroller.classList.add("cut");
    scroller.after(note("← Scroll sideways for the whole board →"));
  }
  for (const { row, sticks, lines } of rows) {
    row.classList.toggle("wrapped", lines > 1);
    if (lines > 1) row.prepend(note(`One row of ${sticks}, on ${lines} lines`));
  }
}
