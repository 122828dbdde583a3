// A rectangle of square cells, which several boards are drawn on.

import { classes, element, styled } from "../../dom.js";
import { range } from "./numbers.js";

/**
 * @param {string} kind
 * @param {number} rows
 * @param {number} columns
 * @param {(row: number, column: number) => HTMLElement | null} cell
 */
export function drawCells(kind, rows, columns, cell) {
  const cells = range(rows).flatMap((row) => range(columns).map((column) => cell(row, column)));
  const attributes = { class: classes("cells", kind), role: "group", "aria-label": "Board" };
  return styled(element("div", attributes, ...cells), { "--rows": rows, "--columns": columns });
}
