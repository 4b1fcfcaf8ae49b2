// Keeps the pieces of a board where they were, although the rules give each as a part of its own, shifted or turned.
//
// Each part of the opening is a sheet. The server says where the pieces that a move leaves lie in the part that it was
// made in, and those placements, multiplied up, put every later part back on its sheet. So a row of Kayles stays one row
// with gaps. After a move that has no placements, each part is a fresh sheet.

/** @import { Choice, Picture, Standing, Way } from "./messages.js" */
import { cellName } from "./grid.js";

/** @typedef {[number, number]} Cell A row and a column. */
/** @typedef {{ sheets: Picture[], places: { sheet: number, matrix: DOMMatrix }[] }} Layout A place for each part. */

/**
 * @typedef {Choice & { way?: Way, sheet: number, cells: Cell[], key: string }} Option
 * One way to make a move, with the cells of the sheet that it changes. The key tells it from the others.
 */

/** The most cells that a move's description names. */
const NAMED_CELLS = 3;

/** @type {(matrix: DOMMatrix, cell: Cell) => Cell} */
function place(matrix, [row, column]) {
  const { x, y } = matrix.transformPoint({ x: column, y: row });
  return [y, x];
}

/** @param {string[]} rows Each cell that is not a space. */
export const marksOf = (rows) =>
  rows.flatMap((line, row) =>
    [...line].flatMap((mark, column) => (mark === " " ? [] : [{ cell: /** @type {Cell} */ ([row, column]), mark }])),
  );

/** @type {(layout: Layout, parts: Picture[], sheet: number) => ReturnType<typeof marksOf>} */
function marksOn({ places }, parts, sheet) {
  return parts.flatMap(({ grid = [] }, part) => {
    if (places[part].sheet !== sheet) return [];
    return marksOf(grid).map(({ cell, mark }) => ({ cell: place(places[part].matrix, cell), mark }));
  });
}

/** @type {(layout: Layout, parts: Picture[], sheet: number) => string[]} What a sheet holds now. */
export function rowsOn(layout, parts, sheet) {
  /** @type {string[][]} */
  const rows = [];
  for (const { cell, mark } of marksOn(layout, parts, sheet)) (rows[cell[0]] ??= [])[cell[1]] = mark;
  return Array.from(rows, (row = []) => Array.from(row, (mark = " ") => mark).join(""));
}

/**
 * @param {Picture[]} parts
 * @param {Layout} [before]
 * @param {Option} [made] The move that led from there to these parts.
 * @returns {Layout}
 */
export function layOut(parts, before, made) {
  if (before && made?.way) {
    const { sheet, matrix } = before.places[made.part];
    const pieces = made.way.placements.map((within) => ({ sheet, matrix: matrix.multiply(new DOMMatrix(within)) }));
    const layout = { sheets: before.sheets, places: before.places.toSpliced(made.part, 1, ...pieces) };
    // A piece that is turned, and then grows, can leave its sheet.
    if (marksOn(layout, parts, sheet).every(({ cell }) => Math.min(...cell) >= 0)) return layout;
  }
  return { sheets: parts, places: parts.map((_, sheet) => ({ sheet, matrix: new DOMMatrix() })) };
}

/** @param {Cell[]} cells */
function removal(cells) {
  const names = cells.map(cellName);
  return `remove ${names.length > NAMED_CELLS ? `${names[0]} and ${names.length - 1} more` : names.join(", ")}`;
}

/** @type {(standing: Standing, layout: Layout) => Option[]} Every way to make every move. */
export function optionsOf({ choices }, { sheets, places }) {
  const options = choices.flatMap((choice) => {
    const { sheet, matrix } = places[choice.part];
    return (choice.ways.length ? choice.ways : [undefined]).map((way) => {
      const cells = (way?.cells ?? []).map((cell) => place(matrix, cell)).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
      const told = `${sheets.length > 1 ? `part ${sheet + 1}: ` : ""}${removal(cells)}`;
      // Rules may give both `split(1, 4)` and `split(4, 1)`, and each then has the ways of the other.
      const leaves = choice.cuts_out ? choice.parts.toSorted() : [choice.part, choice.text];
      const key = JSON.stringify([sheet, cells, leaves, choice.points]);
      return { ...choice, way, sheet, cells, key, description: choice.cuts_out ? told : choice.description };
    });
  });
  return [...new Map(options.map((option) => [option.key, option])).values()];
}
