// The three layouts of a table: a strip for one integer, a map for two, and cards for anything else.

/** @import { Row, Table } from "./messages.js" */
import { code, html } from "./dom.js";
import { drawTree } from "./tree.js";

/** Outcomes are told by a letter as well as by colour. */
const LETTERS = { win: "", loss: "L", draw: "D" };

/** How a cell's label names its value. */
const NOUNS = { grundy: "value", score: "score", answer: "answer" };

/** @param {Row} row */
const markOf = ({ outcome, value }) => value ?? (outcome ? LETTERS[outcome] : "");

/** @param {Row} row How far its value is from zero, if that is a number. */
const magnitude = ({ value }) => Math.abs(Number(value)) || 0;

/** @param {Table} table Returns a function that makes its cells, each shaded by its value. */
function cellMaker({ rows, quantity }) {
  const greatest = rows.reduce((greatest, row) => Math.max(greatest, magnitude(row)), 1);
  return (/** @type {Row} */ row, /** @type {import("./dom.js").Child[]} */ ...contents) => {
    const { picture, outcome, value } = row;
    const facts = [outcome, quantity && value !== undefined && `${NOUNS[quantity]} ${value}`].filter(Boolean);
    const label = `${picture.text}: ${facts.join(", ")}`;
    const attributes = {
      class: `cell ${outcome ?? "answered"}`,
      tabindex: -1,
      "data-position": picture.text,
      "aria-label": label,
      title: label,
    };
    const button = html("button", attributes, ...contents);
    if (value) button.style.setProperty("--depth", String(magnitude(row) / greatest));
    return button;
  };
}

/**
 * @param {HTMLElement} element
 * @param {number} row
 * @param {number} column
 */
function place(element, row, column) {
  element.style.gridArea = `${row} / ${column}`;
  return element;
}

/**
 * @param {string} kind
 * @param {number} columns
 * @param {HTMLElement[]} children
 */
function grid(kind, columns, children) {
  const element = html("div", { class: `cells ${kind}` }, ...children);
  element.style.setProperty("--columns", String(columns));
  return element;
}

/**
 * A field's least value, which may not fit a double, and how far above it each row lies.
 * @param {Row[]} rows
 * @param {number} field
 */
function extent(rows, field) {
  const values = rows.map((row) => BigInt(row.at?.[field] ?? 0));
  const least = values.reduce((a, b) => (a < b ? a : b));
  const offsets = values.map((value) => Number(value - least));
  return { least, offsets, count: Math.max(...offsets) + 1 };
}

/**
 * @param {Table} table
 * @param {number} width A column holds the positions that are congruent modulo this.
 */
export function strip(table, width) {
  const { rows } = table;
  const cell = cellMaker(table);
  const { least, offsets } = extent(rows, 0);
  const indent = (Number(least % BigInt(width)) + width) % width;
  const cells = rows.map((row, at) => {
    const contents = row.value ? [html("small", {}, row.picture.text), row.value] : [row.picture.text];
    const slot = indent + offsets[at];
    return place(cell(row, ...contents), Math.floor(slot / width) + 1, (slot % width) + 1);
  });
  return grid("strip", width, cells);
}

/** @param {ReturnType<typeof extent>} extent The labels of an axis. A narrow map hides every other one. */
function ticks({ least, count }) {
  const step = count <= 21 ? 1n : count <= 51 ? 5n : 10n;
  const values = Array.from({ length: count }, (_, offset) => least + BigInt(offset));
  return values
    .filter((value) => value % step === 0n)
    .map((value) => ({
      offset: Number(value - least),
      label: html("span", { class: count > 11 && (value / step) % 2n ? "tick minor" : "tick" }, String(value)),
    }));
}

/** @param {Table} table The first field runs across and the second up, as in a plot. */
export function map(table) {
  const { rows, axes } = table;
  const cell = cellMaker(table);
  const [across, up] = [extent(rows, 0), extent(rows, 1)];
  const cells = rows.map((row, at) => {
    const mark = markOf(row);
    return place(
      cell(row, (table.quantity !== null || across.count <= 41) && mark),
      up.count - up.offsets[at],
      across.offsets[at] + 3,
    );
  });
  const names = axes.map((name, axis) => html("span", { class: `axis ${axis ? "up" : ""}` }, name));
  names[0].style.gridArea = `${up.count + 2} / 3 / auto / -1`;
  names[1].style.gridArea = `1 / 1 / ${up.count + 1}`;
  return grid(table.quantity ? "map valued" : "map", across.count, [
    ...cells,
    ...ticks(across).map(({ offset, label }) => place(label, up.count + 1, offset + 3)),
    ...ticks(up).map(({ offset, label }) => place(label, up.count - offset, 2)),
    ...names,
  ]);
}

/** @param {Table} table */
export function cards(table) {
  const { rows } = table;
  const cell = cellMaker(table);
  const cells = rows.map((row) => {
    const { tree, text } = row.picture;
    const mark = markOf(row);
    return cell(row, tree ? drawTree(tree) : code(text), mark !== "" && html("small", {}, mark));
  });
  const longest = rows.reduce((longest, row) => Math.max(longest, row.picture.text.length, row.value?.length ?? 0), 0);
  const element = html("div", { class: `cells cards ${rows[0].picture.tree ? "trees" : ""}` }, ...cells);
  element.style.setProperty("--letters", String(Math.min(longest, 40)));
  return element;
}
