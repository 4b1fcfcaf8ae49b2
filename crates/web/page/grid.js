// A position as a grid of characters, and moves as the cells that they change.
//
// A click plays the least move that changes the cell: in Chomp, the bite that starts there. Where no move is the least,
// as among the dominoes over one square, the click marks the cell and a second one decides.

/** @import { Choice } from "./messages.js" */
/** @import { Attributes } from "./dom.js" */
import { html } from "./dom.js";

/** @typedef {{ choice: Choice, cells: Set<string> }} Option */

/** @param {[number, number]} cell As moves name it, such as b1. */
export function cellName([row, column]) {
  const letter = (/** @type {number} */ index) => String.fromCharCode(97 + (index % 26));
  return `${column < 26 ? "" : letter(Math.floor(column / 26) - 1)}${letter(column)}${row + 1}`;
}

/**
 * @param {string[]} rows
 * @param {Set<string>} [extra] Cells to draw although they hold a space.
 */
export function drawGrid(rows, extra = new Set()) {
  const marks = rows.map((row) => [...row]);
  const width = Math.max(0, ...marks.map((row) => row.length));
  const cells = marks.flatMap((line, row) =>
    Array.from({ length: width }, (_, column) => {
      const [mark, name] = [line[column] ?? " ", cellName([row, column])];
      const kind = mark === " " && !extra.has(name) ? "none" : mark === "." ? "free" : "";
      return html("span", { class: `square ${kind}`, "data-cell": name }, mark);
    }),
  );
  const grid = html("div", { class: "grid" }, ...cells);
  grid.style.setProperty("--width", String(width));
  return grid;
}

/** @param {Option[]} options The one whose cells lie within those of every other, if there is just one. */
function least(options) {
  const [first, ...others] = options.toSorted((a, b) => a.cells.size - b.cells.size);
  const within = (/** @type {Option} */ { cells }) => cells.size > first.cells.size && first.cells.isSubsetOf(cells);
  return first && others.every(within) ? first : undefined;
}

/** @type {(options: Option[], name: string) => Option[]} */
const changing = (options, name) => options.filter(({ cells }) => cells.has(name));

/**
 * A grid whose cells can be clicked, and the moves that one or two clicks reach.
 * @param {string[]} rows
 * @param {Choice[]} choices The moves in this part.
 * @param {(choice: Choice) => Attributes} control
 */
export function drawClickable(rows, choices, control) {
  const options = choices.map((choice) => ({ choice, cells: new Set(choice.cells.map(cellName)) }));
  const grid = drawGrid(rows, new Set(options.flatMap(({ cells }) => [...cells])));
  const squares = /** @type {HTMLElement[]} */ ([...grid.children]);
  const nameOf = (/** @type {HTMLElement} */ square) => square.dataset.cell ?? "";

  /** @type {Set<Choice>} */
  const reached = new Set();
  for (const name of squares.map(nameOf)) {
    const open = changing(options, name);
    const seconds = least(open)
      ? [name]
      : squares.map(nameOf).filter((other) => open.some((it) => it.cells.has(other)));
    for (const option of seconds.map((second) => least(changing(open, second)))) {
      if (option) reached.add(option.choice);
    }
  }

  /** @type {string | undefined} The first of two clicks. */
  let marked;
  const openAt = (/** @type {string} */ name) => changing(marked ? changing(options, marked) : options, name);
  const light = (/** @type {Set<string> | undefined} */ cells) => {
    for (const square of squares) square.classList.toggle("lit", cells?.has(nameOf(square)) ?? false);
  };
  const ring = () => {
    for (const square of squares) {
      square.classList.toggle("marked", nameOf(square) === marked);
      square.classList.toggle("open", openAt(nameOf(square)).length > 0);
    }
  };
  for (const square of squares) {
    const name = nameOf(square);
    const over = changing(options, name);
    if (!over.some(({ choice }) => reached.has(choice))) continue;
    const hinted = (least(over) ? [least(over)] : over).some((option) => option && control(option.choice)["data-hint"]);
    Object.assign(square, { role: "button", tabIndex: 0, ariaLabel: name, title: name });
    square.toggleAttribute("data-hint", hinted);
    for (const event of ["pointerenter", "focus"])
      square.addEventListener(event, () => light(least(openAt(name))?.cells));
    for (const event of ["pointerleave", "blur"]) square.addEventListener(event, () => light(undefined));
    square.addEventListener("click", (event) => {
      // A cell that no move shares with the marked one starts afresh.
      if (!openAt(name).length) marked = undefined;
      const chosen = least(openAt(name));
      const play = chosen && control(chosen.choice).click;
      if (typeof play === "function") return play(event);
      marked = marked === name ? undefined : name;
      ring();
    });
  }
  ring();
  return { grid, reached };
}
