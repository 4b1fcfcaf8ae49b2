/** @import { Choice, Move, Standing, Target } from "./messages.js" */
import { drawBoard } from "./board.js";
import { byId, fill, html, input, onSubmit } from "./dom.js";
import { describe } from "./move.js";
import { Outlet } from "./server.js";

/** Long enough to see one's own move before the reply. */
const PAUSE_MS = 500;
const RANKS = { loss: 0, draw: 1, win: 2 };

/**
 * @typedef {object} Turn
 * @property {Standing} standing
 * @property {boolean} yours
 * @property {Move} [after] The move that led here, which the opening lacks.
 * @property {Target} [clicked]
 */

/** @param {Turn} turn */
const isOver = ({ standing }) => !standing.choices.length && !standing.cut;

/** @param {Turn} turn How well the user stands. */
const rank = ({ standing, yours }) => (yours ? RANKS[standing.outcome] : 2 - RANKS[standing.outcome]);

/** @param {Standing} standing */
const bestChoices = ({ choices, outcome }) => choices.filter((choice) => choice.outcome === outcome);

/** @param {Turn[]} turns Says where a finished game was decided. */
function review(turns) {
  const end = rank(turns[turns.length - 1]);
  const slip = turns.findIndex((turn) => rank(turn) === end);
  if (end === RANKS.win) return "You kept the win with every move.";
  if (slip === 0) return `Against perfect play it was ${end === RANKS.loss ? "lost" : "drawn"} from the start.`;
  const { standing } = turns[slip - 1];
  const [better] = bestChoices(standing);
  const instead = better ? ` “${better.description}” would have ${standing.outcome === "win" ? "won" : "drawn"}.` : "";
  const what = end === RANKS.loss ? "The game was lost" : "The win slipped away";
  return `${what} at move ${slip}, “${turns[slip].after?.description}”.${instead}`;
}

export class PlayView {
  #outlet = new Outlet(byId("play-result"));
  /** @type {Turn[]} */
  #turns = [];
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
    input("play-text").value = question;
    await this.#arrive({ question }, input("play-first").value === "you");
  }

  /**
   * @param {object} at
   * @param {boolean} yours
   * @param {Move} [after]
   * @param {Target} [clicked]
   */
  async #arrive(at, yours, after, clicked) {
    const standing = await this.#outlet.ask("explain", { at });
    if (!standing) return;
    const turn = { standing, yours, after, clicked };
    this.#turns = after ? [...this.#turns, turn] : [turn];
    this.#draw();
    if (!yours && !isOver(turn)) this.#pause = window.setTimeout(() => this.#reply(standing), PAUSE_MS);
  }

  /** @param {Standing} standing */
  async #reply({ parts }) {
    const move = await this.#outlet.ask("reply", { at: { parts: parts.map((part) => part.text) } });
    if (move) await this.#arrive({ parts: move.parts }, true, move);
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
    const { standing, yours, after } = turn;
    if (isOver(turn)) return [["The engine wins", "A draw", "You win"][rank(turn)], review(this.#turns)];
    if (!yours) return ["The engine moves…", after ? `You played “${after.description}”.` : ""];
    if (!hint) return ["Your move", after ? `The engine played “${after.description}”.` : ""];
    if (standing.outcome === "loss") return ["Your move", "No move helps: against perfect play this position is lost."];
    const [best] = bestChoices(standing);
    const aim = standing.outcome === "win" ? "wins" : "keeps the draw";
    return ["Your move", best ? `“${best.description}” ${aim}.` : `A move ${aim}, but it is not among those listed.`];
  }

  #draw(hint = false) {
    const { element } = this.#outlet;
    const turn = this.#turns[this.#turns.length - 1];
    const { standing, yours } = turn;
    const choices = yours ? standing.choices : [];
    const hinted = new Set(hint && standing.outcome !== "loss" ? bestChoices(standing) : []);
    /** @type {(choice: Choice, clicked?: Target) => import("./dom.js").Attributes} */
    const control = (choice, clicked) => ({
      "data-hint": hinted.has(choice),
      click: () => this.#arrive({ parts: choice.parts }, false, choice, clicked),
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
    const listed = choices.filter((choice) => !choice.targets.length);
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
        html("span", {}, after?.description),
      );
    });
    const focused = element.contains(document.activeElement);
    const stage = html(
      "div",
      { class: "stage" },
      heading,
      html("p", { class: "news" }, sentence),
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
