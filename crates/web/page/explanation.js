// The card beside the table, which says why one position has its outcome.

/** @import { Choice, Standing } from "./messages.js" */
import { byId, code, counted, fill, html, input, onSubmit } from "./dom.js";
import { describe } from "./move.js";
import { Outlet } from "./server.js";
import { drawTree } from "./tree.js";

const VERBS = { win: "wins", loss: "loses", draw: "draws" };
const ORDER = ["win", "draw", null, "loss"];
const MOST_SHOWN = 40;

/** @param {Standing} standing */
function reason({ outcome, choices, cut }) {
  if (!choices.length && !cut) return "The game is over.";
  if (outcome === "loss") return "Every move hands the opponent a win.";
  if (outcome === "draw") return "No move wins, but defeat can be avoided.";
  const winning = choices.filter((choice) => choice.outcome === "win").length;
  if (cut) return `There are too many moves to list. ${winning ? "" : "None of the first ones wins."}`;
  if (choices.length === 1) return "The only move leaves the opponent a loss.";
  return `${winning} of ${counted(choices.length, "move")} ${winning === 1 ? "leaves" : "leave"} the opponent a loss.`;
}

/**
 * @param {Choice} choice
 * @param {(choice: Choice) => void} follow
 */
function line(choice, follow) {
  const { outcome, grundy, reply } = choice;
  const details = [grundy !== null && `value ${grundy}`, reply && `reply: ${reply.description}`].filter(Boolean);
  const words = html("span", {}, describe(choice), details.length > 0 && html("small", {}, details.join(" · ")));
  const tag = html("span", { class: `tag ${outcome === "win" ? "best" : ""}` }, outcome ? VERBS[outcome] : "unknown");
  return html("li", {}, html("button", { click: () => follow(choice) }, tag, words));
}

export class Explanation {
  #outlet = new Outlet(byId("position-result"));
  #question = "";

  /**
   * @param {(question: string) => void} play
   * @param {(standing: Standing) => void} onShow
   */
  constructor(play, onShow) {
    this.play = play;
    this.onShow = onShow;
    onSubmit("position-form", () => this.show(input("position-text").value));
  }

  get question() {
    return this.#question;
  }

  clear() {
    this.#question = input("position-text").value = "";
    this.withdraw();
  }

  /** Takes away an answer that may be about other rules, and keeps the question. */
  withdraw() {
    this.#outlet.cancel();
    fill(this.#outlet.element, html("p", { class: "faint" }, "Choose a position in the table to see its moves."));
  }

  /** @param {string} question */
  show(question) {
    this.#question = input("position-text").value = question;
    return this.#explain({ question }, []);
  }

  /**
   * @param {object} at
   * @param {object[]} trail The positions that were followed to get here.
   */
  async #explain(at, trail) {
    const { element } = this.#outlet;
    const standing = await this.#outlet.ask("explain", { at, grundy: input("table-grundy").checked, replies: true });
    if (!standing) return;
    const { outcome, grundy, parts, basis } = standing;
    const choices = standing.choices.toSorted((a, b) => ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome));
    const follow = (/** @type {Choice} */ { parts }) => this.#explain({ parts }, [...trail, at]);
    const back = () => this.#explain(trail[trail.length - 1], trail.slice(0, -1));
    const focused = element.contains(document.activeElement);
    const heading = html("h3", { tabindex: -1 }, "The player to move ", html("b", { class: outcome }, VERBS[outcome]));
    fill(
      element,
      ...parts.map((part) => part.tree && drawTree(part.tree)),
      !parts.some((part) => part.tree) &&
        html("p", { class: standing.text.length > 14 ? "subject long" : "subject" }, code(standing.text)),
      heading,
      html("p", {}, reason(standing), grundy !== null && ` The Grundy value is ${grundy}.`),
      html("ul", { class: "choices" }, ...choices.slice(0, MOST_SHOWN).map((choice) => line(choice, follow))),
      choices.length > MOST_SHOWN && html("p", { class: "faint" }, `The first ${MOST_SHOWN} are shown.`),
      html(
        "div",
        { class: "row" },
        trail.length
          ? html("button", { click: back }, "Back")
          : html("button", { click: () => this.play(this.#question) }, "Play from here"),
        html("small", { class: "faint" }, `By ${basis}`),
      ),
    );
    if (focused) heading.focus();
    this.onShow(standing);
  }
}
