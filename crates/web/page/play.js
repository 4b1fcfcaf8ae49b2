/** @import { Choice, Move, Standing, Target } from "./messages.js" */
/** @import { Turn } from "./turns.js" */
import { drawBoard } from "./board.js";
import { byId, fill, html, input, notice, onSubmit } from "./dom.js";
import { describe, told } from "./move.js";
import { Outlet } from "./server.js";
import { advice, bestChoices, isOver, rank, review, totals, turnAfter } from "./turns.js";

/** Long enough to see one's own move before the reply. */
const PAUSE_MS = 500;

/** @param {Turn} turn */
function drawTotals(turn) {
  const { you, engine } = totals(turn);
  const total = (/** @type {string} */ name, /** @type {bigint} */ points) =>
    html("span", {}, html("span", { class: "faint" }, `${name} `), html("b", {}, String(points)));
  return html("p", { class: "totals", "aria-label": "Points" }, total("You", you), " ", total("Engine", engine));
}

export class PlayView {
  #outlet = new Outlet(byId("play-result"));
  /** @type {Turn[]} */
  #turns = [];
  /** What the game was started from. */
  #question = "";
  #pause = 0;

  constructor() {
    onSubmit("play-form", () => this.refresh());
    byId("play-first").addEventListener("change", () => this.refresh());
    byId("play-another").addEventListener("click", () => {
      this.reset();
      void this.refresh(Math.floor(Math.random() * 2 ** 32));
    });
  }

  /** Forgets the opening that was chosen for another game. */
  reset() {
    input("play-text").value = "";
  }

  /** Stops the engine's turn, which a change of rules or an undo has overtaken. */
  stop() {
    clearTimeout(this.#pause);
    this.#outlet.cancel();
  }

  /** Starts a game from the typed position, or from one that the server picks with `seed`. */
  async refresh(seed = 0) {
    this.stop();
    const question = input("play-text").value || (await this.#outlet.ask("opening", { seed }));
    if (!question) return;
    this.#question = input("play-text").value = question;
    await this.#arrive(input("play-first").value === "you");
  }

  /**
   * @param {boolean} yours
   * @param {Move} [after]
   * @param {Target} [clicked]
   */
  async #arrive(yours, after, clicked) {
    const details = { question: this.#question, parts: after?.parts, grundy: false, replies: false };
    const solution = await this.#outlet.ask("explain", details);
    if (!solution) return;
    const { standing } = solution;
    if (!standing) return void fill(this.#outlet.element, notice("this position has no opening to play from."));
    const turn = { ...turnAfter(after && this.#turns.at(-1), standing, yours, after), clicked };
    this.#turns = after ? [...this.#turns, turn] : [turn];
    this.#draw();
    if (!yours && !isOver(turn)) this.#pause = window.setTimeout(() => this.#reply(standing), PAUSE_MS);
  }

  /** @param {Standing} standing */
  async #reply({ parts }) {
    const move = await this.#outlet.ask("reply", { question: this.#question, parts: parts.map((part) => part.text) });
    if (move) await this.#arrive(true, move);
  }

  /** The turn that an undo returns to. */
  #previous() {
    return this.#turns.slice(0, -1).findLastIndex((turn) => turn.yours);
  }

  #undo() {
    this.stop();
    this.#turns.length = this.#previous() + 1;
    this.#draw();
  }

  /**
   * @param {Turn} turn
   * @param {boolean} hint
   * @returns {[string, string]} A headline and a sentence.
   */
  #news(turn, hint) {
    const { yours, after } = turn;
    if (isOver(turn)) return [["The engine wins", "A draw", "You win"][rank(turn)], review(this.#turns)];
    if (!yours) return ["The engine moves…", after ? `You played “${told(after)}”.` : ""];
    if (!hint) return ["Your move", after ? `The engine played “${told(after)}”.` : ""];
    return ["Your move", advice(turn)];
  }

  #draw(hint = false) {
    const { element } = this.#outlet;
    const turn = this.#turns[this.#turns.length - 1];
    const { standing, yours } = turn;
    const choices = yours ? standing.choices : [];
    const hinted = new Set(
      hint && (standing.outcome !== "loss" || standing.score !== null) ? bestChoices(standing) : [],
    );
    /** @type {(choice: Choice, clicked?: Target) => import("./dom.js").Attributes} */
    const control = (choice, clicked) => ({
      "data-hint": hinted.has(choice),
      click: () => this.#arrive(false, choice, clicked),
    });
    const board = drawBoard(
      this.#turns.map(({ standing, clicked }) => ({ parts: standing.parts, clicked })),
      choices,
      control,
    );
    board.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      event.target?.dispatchEvent(new MouseEvent("click"));
    });

    const targets = choices.filter((choice) => choice.targets.length);
    // A stone or a node cannot show what its move earns.
    const listed = choices.filter((choice) => !choice.targets.length || standing.score !== null);
    const button = (/** @type {Choice} */ choice) => html("button", control(choice), describe(choice));
    const how = targets[0]?.targets[0].node
      ? "Click a ringed node. The root is at the top."
      : "Click a ringed stone to take it and those after it.";
    const prompts = [targets.length && how, listed.length && (targets.length ? "Or choose a move:" : "Choose a move:")];
    const [headline, sentence] = this.#news(turn, hint);
    const heading = html("h3", { tabindex: -1, class: isOver(turn) ? "over" : "" }, headline);
    const moves = this.#turns.slice(1).map(({ yours, after }) => {
      return html(
        "li",
        {},
        html("span", { class: "faint" }, yours ? "Engine" : "You"),
        html("span", {}, after && told(after)),
      );
    });
    const focused = element.contains(document.activeElement);
    const stage = html(
      "div",
      { class: "stage" },
      heading,
      html("p", { class: "news" }, sentence),
      standing.score !== null && drawTotals(turn),
      board,
      html("p", { class: "footnote" }, prompts.filter(Boolean).join(" ")),
      html("div", { class: "row moves" }, ...listed.map(button)),
      yours && standing.cut && html("p", { class: "footnote" }, "There are more moves than can be listed."),
    );
    const aside = html(
      "aside",
      { class: "card", "aria-label": "The game so far" },
      html(
        "div",
        { class: "row" },
        html("button", { disabled: !choices.length, click: () => this.#draw(true) }, "Hint"),
        html("button", { disabled: this.#previous() < 0, click: () => this.#undo() }, "Undo"),
        html("button", { click: () => this.refresh() }, "Restart"),
      ),
      moves.length ? html("ol", { class: "history" }, ...moves) : html("p", { class: "faint" }, "No moves yet."),
    );
    fill(element, html("div", { class: "beside" }, stage, aside));
    fill(byId("play-news"), `${headline}. ${sentence}`);
    if (focused) heading.focus({ preventScroll: true });
  }
}
