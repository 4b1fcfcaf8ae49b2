// A position as a grid of characters.

import { html } from "./dom.js";

/** @param {number} column `a` to `z`, and then `aa` and so on. */
function columnName(column) {
  const letter = (/** @type {number} */ index) => String.fromCharCode(97 + (index % 26));
  return `${column < 26 ? "" : letter(Math.floor(column / 26) - 1)}${letter(column)}`;
}

/** @param {[number, number]} cell As moves name it, such as b1. */
export const cellName = ([row, column]) => `${columnName(column)}${row + 1}`;

/**
 * @param {string[]} rows
 * @param {[number, number][]} [traces] Cells that are outlined where they hold nothing.
 */
export function drawGrid(rows, traces = []) {
  const marks = rows.map((row) => [...row]);
  const height = traces.reduce((most, [row]) => Math.max(most, row + 1), marks.length);
  const longest = Math.max(0, ...marks.map((row) => row.length));
  const width = traces.reduce((most, [, column]) => Math.max(most, column + 1), longest);
  const traced = new Set(traces.map(cellName));
  const cells = Array.from({ length: height * width }, (_, at) => {
    const [row, column] = [Math.floor(at / width), at % width];
    const [mark, name] = [marks[row]?.[column] ?? " ", cellName([row, column])];
    const kind = mark === " " ? (traced.has(name) ? "gone" : "none") : mark === "." ? "free" : "";
    const rulers = { "data-column": row === 0 && columnName(column), "data-row": column === 0 && row + 1 };
    return html("span", { class: `square ${kind}`, "data-spot": name, ...rulers }, mark);
  });
  const grid = html("div", { class: height === 1 ? "grid line" : "grid" }, ...cells);
  grid.style.setProperty("--width", String(width));
  return grid;
}
