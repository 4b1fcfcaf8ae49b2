/** @import { Solution, Table } from "./messages.js" */
import { cards, map, strip } from "./cells.js";
import { byId, counted, fill, html, input, notice } from "./dom.js";
import { Explanation } from "./explanation.js";
import { Outlet } from "./server.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const CAPTIONS = {
  grundy: "For the player to move:",
  score: "Scores for the player to move:",
  answer: "What the file’s answer prints",
};

/**
 * The nearest cell on screen in a direction, whatever the layout.
 * @param {HTMLElement[]} cells
 * @param {HTMLElement} from
 * @param {[number, number]} direction
 */
function neighbour(cells, from, [dx, dy]) {
  let [nearest, least] = [from, Infinity];
  for (const cell of cells) {
    const [x, y] = [cell.offsetLeft - from.offsetLeft, cell.offsetTop - from.offsetTop];
    const [ahead, aside] = [x * dx + y * dy, Math.abs(x * dy + y * dx)];
    if (ahead > 1 && ahead + 100 * aside < least) [nearest, least] = [cell, ahead + 100 * aside];
  }
  return nearest;
}

/** @param {string} id */
function number(id) {
  const field = input(id);
  return field.value !== "" && field.validity.valid ? Math.min(field.valueAsNumber, 1e9) : null;
}

/** Says which of the two boxes holds a number that is not used. */
function complaints() {
  return [
    !input("table-size").validity.valid && notice("the size must be a whole number from 0, so the usual one is shown."),
    !input("table-wrap").validity.valid && notice("a row holds from 1 to 100 positions, so the usual width is shown."),
  ];
}

export class TableView {
  #outlet = new Outlet(byId("table-result"));
  /** @type {Table | undefined} */
  #table;
  /** @type {HTMLElement[]} */
  #cells = [];
  #explanation;
  /** @type {string | null} The position that is being explained, if a cell could be it. */
  #chosen = null;

  /** @param {(question: string) => void} play */
  constructor(play) {
    this.#explanation = new Explanation(play, (solution) => this.#markMoves(solution));
    for (const id of ["table-grundy", "table-size"]) byId(id).addEventListener("input", () => this.refresh());
    byId("table-wrap").addEventListener("input", () => this.#draw());
    this.#outlet.element.addEventListener("click", async (event) => {
      const cell = /** @type {Element} */ (event.target).closest(".cell");
      if (!(cell instanceof HTMLElement)) return;
      await this.#select(cell);
      // In a narrow window the explanation is below the table.
      byId("position-result").querySelector("h3")?.scrollIntoView({ block: "nearest" });
    });
    this.#outlet.element.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS) || event.altKey || !(event.target instanceof HTMLButtonElement)) return;
      event.preventDefault();
      const cell = neighbour(this.#cells, event.target, ARROWS[event.key]);
      cell.focus();
      void this.#select(cell);
    });
  }

  /** Forgets the choices that were made for another game. */
  reset() {
    input("table-size").value = input("table-wrap").value = "";
    this.#explanation.clear();
  }

  async refresh() {
    const details = { size: number("table-size"), grundy: input("table-grundy").checked };
    this.#table = await this.#outlet.ask("table", details);
    if (!this.#table) return this.#explanation.withdraw();
    this.#draw();
    if (this.#explanation.question) await this.#explanation.show(this.#explanation.question);
  }

  /** @param {HTMLElement} cell */
  async #select(cell) {
    this.#chosen = cell.dataset.position ?? "";
    this.#mark();
    await this.#explanation.show(this.#chosen);
  }

  /** The chosen cell, or else the first, is the table's one stop for the Tab key. */
  #mark() {
    const chosen = this.#cells.find((cell) => cell.dataset.position === this.#chosen);
    for (const cell of this.#outlet.element.querySelectorAll(".cell[tabindex='0']")) {
      cell.setAttribute("tabindex", "-1");
      cell.ariaCurrent = null;
    }
    (chosen ?? this.#cells[0])?.setAttribute("tabindex", "0");
    if (chosen) chosen.ariaCurrent = "true";
  }

  /** @param {Solution} [solution] Its moves are outlined, if it is a cell itself: `start` may lead to other fields. */
  #markMoves(solution) {
    this.#chosen = solution?.cell ?? null;
    this.#mark();
    const choices = solution?.standing?.text === this.#chosen ? solution.standing.choices : [];
    const reached = new Set(choices.map((choice) => choice.text));
    for (const cell of this.#cells) cell.classList.toggle("reached", reached.has(cell.dataset.position ?? ""));
  }

  #draw() {
    const table = this.#table;
    if (!table) return;
    const { rows, quantity, axes, size, period, spelling, unfinished } = table;
    const usual = period && period <= 40 ? period * Math.max(1, Math.floor(12 / period)) : 10;
    input("table-size").placeholder = String(size ?? "");
    input("table-wrap").placeholder = String(usual);
    byId("table-wrap-label").hidden = axes.length !== 1;

    const outcomes = ["loss", "win", "draw"].filter((outcome) => rows.some((row) => row.outcome === outcome));
    const keys = outcomes.map((outcome) => html("li", {}, html("span", { class: `swatch ${outcome}` }), outcome));
    const shaded = quantity === "grundy" && html("li", {}, html("span", { class: "swatch deep" }), "high value");
    fill(byId("legend"), html("li", { class: "faint" }, CAPTIONS[quantity ?? "grundy"]), ...keys, shaded);

    const layout = [cards, () => strip(table, number("table-wrap") ?? usual), map][axes.length];
    const losses = quantity === "answer" ? "" : `, ${rows.filter((row) => row.outcome === "loss").length} lost`;
    const repeats = period ? ` The end of this table repeats with period ${period}.` : "";
    const spelt = spelling ? ` Strings are spelt with ${spelling}.` : "";
    const root = rows[0]?.picture.tree ? " The hollow node is the root." : "";
    fill(
      this.#outlet.element,
      ...complaints(),
      unfinished && notice(unfinished),
      !rows.length && !unfinished && notice("No position of this size is valid."),
      rows.length > 0 && layout(table),
      rows.length > 0 &&
        html("p", { class: "footnote" }, `${counted(rows.length, "position")}${losses}.${repeats}${root}${spelt}`),
    );
    this.#cells = [...this.#outlet.element.querySelectorAll("button")];
    this.#mark();
  }
}
