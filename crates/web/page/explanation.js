// The card beside the table, which says why one position has its outcome.

/** @import { At, Choice, Picture, Solution, Standing } from "./messages.js" */
import { byId, code, counted, fill, html, input, notice, onSubmit } from "./dom.js";
import { drawGraph } from "./graph.js";
import { drawGrid } from "./grid.js";
import { describe, isBest, told } from "./move.js";
import { Outlet } from "./server.js";
import { drawTree } from "./tree.js";

const VERBS = { win: "wins", loss: "loses", draw: "draws" };
const ORDER = ["win", "draw", null, "loss"];
const MOST_SHOWN = 40;

/** @param {Picture} part Whether it is a board, whose cells tell more than the fields that encode it. */
const hasRows = ({ grid = [] }) => grid.length > 1;

/** @param {Standing} standing */
function reason({ outcome, score, choices, cut }) {
  if (!choices.length && !cut) return "The game is over.";
  if (score !== null) return "A score is that player’s points less the opponent’s, by the end of the game.";
  if (outcome === "loss") return "Every move hands the opponent a win.";
  if (outcome === "draw") return "No move wins, but defeat can be avoided.";
  const winning = choices.filter((choice) => choice.outcome === "win").length;
  if (cut) return `There are too many moves to list. ${winning ? "" : "None of the first ones wins."}`;
  if (choices.length === 1) return "The only move leaves the opponent a loss.";
  return `${winning} of ${counted(choices.length, "move")} ${winning === 1 ? "leaves" : "leave"} the opponent a loss.`;
}

/** @type {(a: Choice, b: Choice) => number} The best first. */
function byWorth(a, b) {
  if (a.score !== null && b.score !== null) return Number(BigInt(b.score) - BigInt(a.score));
  return ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome);
}

/**
 * @param {Choice} choice
 * @param {Standing} standing
 * @param {(choice: Choice) => void} follow
 */
function line(choice, standing, follow) {
  const { outcome, score, grundy, reply } = choice;
  const details = [grundy !== null && `value ${grundy}`, reply && `reply: ${told(reply)}`].filter(Boolean);
  const move = hasRows(standing.parts[choice.part]) && choice.ways.length > 0 ? told(choice) : describe(choice);
  const words = html("span", {}, move, details.length > 0 && html("small", {}, details.join(" · ")));
  const best = score === null ? outcome === "win" : isBest(choice, standing);
  const tag = html("span", { class: `tag ${best ? "best" : ""}` }, score ?? (outcome ? VERBS[outcome] : "unknown"));
  return html("li", {}, html("button", { click: () => follow(choice) }, tag, words));
}

/**
 * A position, who wins it, and its moves.
 * @param {Standing} standing
 * @param {(choice: Choice) => void} follow
 */
function drawStanding(standing, follow) {
  const { text, outcome, score, grundy, parts, graph } = standing;
  const choices = standing.choices.toSorted(byWorth).slice(0, MOST_SHOWN);
  const fate = html("b", { class: outcome }, score === null ? VERBS[outcome] : `scores ${score}`);
  const subject = (parts.length === 1 && parts[0].named) || text;
  return [
    graph && drawGraph(graph),
    ...parts.map((part) =>
      part.grid
        ? html("div", { class: hasRows(part) && "ruled" }, drawGrid(part.grid))
        : part.tree && drawTree(part.tree),
    ),
    !parts.some((part) => part.tree || hasRows(part)) &&
      html("p", { class: subject.length > 14 ? "subject long" : "subject" }, code(subject)),
    html("h3", { tabindex: -1 }, "The player to move ", fate),
    html("p", {}, reason(standing), grundy !== null && ` The Grundy value is ${grundy}.`),
    html("ul", { class: "choices" }, ...choices.map((choice) => line(choice, standing, follow))),
    standing.choices.length > MOST_SHOWN && html("p", { class: "faint" }, `The first ${MOST_SHOWN} are shown.`),
  ];
}

export class Explanation {
  #outlet = new Outlet(byId("position-result"), (refusal) => {
    fill(byId("position-result"), refusal);
    this.onShow();
  });
  #question = "";

  /**
   * @param {(question: string) => void} play
   * @param {(solution?: Solution) => void} onShow Hears of each answer, and of there being none.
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
    this.onShow();
    fill(this.#outlet.element, html("p", { class: "faint" }, "Choose a position in the table to see its moves."));
  }

  /** @param {string} question */
  show(question) {
    this.#question = input("position-text").value = question;
    return this.#explain({ question }, []);
  }

  /**
   * @param {At} at
   * @param {At[]} trail The positions that were followed to get here.
   */
  async #explain(at, trail) {
    const { element } = this.#outlet;
    const solution = await this.#outlet.ask("explain", { ...at, grundy: input("table-grundy").checked, replies: true });
    if (!solution) return;
    const { printed, standing, basis, notes } = solution;
    const follow = (/** @type {Choice} */ { parts }) => this.#explain({ ...at, parts }, [...trail, at]);
    const back = () => this.#explain(trail[trail.length - 1], trail.slice(0, -1));
    const focused = element.contains(document.activeElement);
    fill(
      element,
      ...notes.map(notice),
      printed && html("h3", { tabindex: -1 }, "The answer"),
      printed && html("pre", { class: "printed" }, printed.join("\n")),
      printed && standing && html("p", { class: "faint" }, "Play starts from"),
      ...(standing ? drawStanding(standing, follow) : []),
      html(
        "div",
        { class: "row" },
        trail.length
          ? html("button", { click: back }, "Back")
          : standing && html("button", { click: () => this.play(this.#question) }, "Play from here"),
        html("small", { class: "faint" }, `By ${basis}`),
      ),
    );
    if (focused) element.querySelector("h3")?.focus();
    this.onShow(solution);
  }
}
