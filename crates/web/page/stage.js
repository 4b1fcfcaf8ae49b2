// Draws a game in progress: the news, the board, the moves that it has no place for, and the moves so far.

/** @import { Target } from "./messages.js" */
/** @import { Option } from "./sheets.js" */
/** @import { Step, Turn } from "./turns.js" */
import { drawBoard } from "./board.js";
import { byId, fill, html } from "./dom.js";
import { drawGrid } from "./grid.js";
import { describe, told } from "./move.js";
import { advice, bestOptions, isOver, rank, review, totals } from "./turns.js";

/**
 * @typedef {object} Controls
 * @property {boolean} hint
 * @property {[string, string] | null} players
 * @property {(step: Step) => unknown} play
 * @property {(typed: string) => unknown} playTyped
 * @property {() => unknown} showHint
 * @property {(() => unknown) | undefined} undo
 * @property {() => unknown} restart
 */

/**
 * @param {Turn[]} turns
 * @param {boolean} hint
 * @returns {[string, string]} A headline and a sentence.
 */
function news(turns, hint) {
  const turn = turns[turns.length - 1];
  const { yours, after } = turn;
  if (isOver(turn)) return [["The engine wins", "A draw", "You win"][rank(turn)], review(turns)];
  if (!yours) return ["The engine moves…", after ? `You played “${told(after)}”.` : ""];
  return ["Your move", hint ? advice(turn) : after ? `The engine played “${told(after)}”.` : ""];
}

/** @param {Turn} turn */
function drawTotals(turn) {
  const { you, engine } = totals(turn);
  const total = (/** @type {string} */ name, /** @type {bigint} */ points) =>
    html("span", {}, html("span", { class: "faint" }, `${name} `), html("b", {}, String(points)));
  return html("p", { class: "totals", "aria-label": "Points" }, total("You", you), " ", total("Engine", engine));
}

/** @type {(a: Option, b: Option) => number} In reading order, for moves that have cells. */
const byPlace = (a, b) => a.sheet - b.sheet || a.cells[0][0] - b.cells[0][0] || a.cells[0][1] - b.cells[0][1];

/** @param {HTMLElement} board */
function howToClick(board) {
  if (board.querySelector(".square[role]")) return "Click the cells that your move changes.";
  if (board.querySelector(".graph [role]")) return "Click the nodes that your move changes.";
  if (board.querySelector(".node[role]")) return "Click a ringed node. The root is at the top.";
  return board.querySelector(".stone[role]") ? "Click a ringed stone to take it and those after it." : "";
}

/** @param {Controls["playTyped"]} playTyped */
function drawTypedMove(playTyped) {
  const attributes = { class: "code", required: true, autocomplete: "off", spellcheck: "false" };
  const box = html("input", { ...attributes, "aria-label": "The position after your move" });
  box.placeholder = "The position after your move";
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    playTyped(box.value);
  };
  return html("form", { class: "row typed", submit }, box, html("button", {}, "Move"));
}

/**
 * @param {Turn[]} turns
 * @param {Controls} controls
 */
function drawHistory(turns, { players, showHint, undo, restart }) {
  const turn = turns[turns.length - 1];
  const moves = turns.slice(1).map(({ yours, after }) => {
    const mover = html("span", { class: "faint" }, yours ? "Engine" : "You");
    return html("li", {}, mover, html("span", {}, after && told(after)));
  });
  const seat = turns[0].yours ? 0 : 1;
  return html(
    "aside",
    { class: "card", "aria-label": "The game so far" },
    html(
      "div",
      { class: "row" },
      html("button", { disabled: !turn.yours || isOver(turn), click: showHint }, "Hint"),
      html("button", { disabled: !undo, click: undo }, "Undo"),
      html("button", { click: restart }, "Restart"),
    ),
    html("p", { class: "faint" }, `You play ${["first", "second"][seat]}${players ? ` (${players[seat]})` : ""}.`),
    moves.length > 0 && html("ol", { class: "history" }, ...moves),
  );
}

/**
 * @param {HTMLElement} element
 * @param {Turn[]} turns
 * @param {Controls} controls
 */
export function drawStage(element, turns, controls) {
  const turn = turns[turns.length - 1];
  const { standing, yours } = turn;
  const options = yours ? turn.options : [];
  const helps = standing.outcome !== "loss" || standing.score !== null;
  const hinted = new Set(controls.hint && helps ? bestOptions(turn) : []);
  /** @type {(option: Option, clicked?: Target) => import("./dom.js").Attributes} */
  const control = (option, clicked) => {
    const { description, text, parts, points, key } = option;
    return {
      "data-hint": hinted.has(option),
      click: () => controls.play({ move: { description, text, parts, points }, key, clicked }),
    };
  };
  const { board, reached } = drawBoard(turns, options, control);
  board.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.target?.dispatchEvent(new MouseEvent("click"));
  });

  // The board cannot show what a move earns.
  const listed = options.filter((option) => !reached.has(option) || option.points !== null);
  if (listed.every((option) => option.cuts_out)) listed.sort(byPlace);
  const button = (/** @type {Option} */ option) => {
    const grids = (option.grids ?? []).filter((grid) => grid.join("") !== "").map((grid) => drawGrid(grid));
    const part = standing.parts.length > 1 ? `part ${option.part + 1}: ` : "";
    if (!grids.length || standing.score !== null) return html("button", control(option), describe(option));
    return html("button", { ...control(option), class: "leaves", "aria-label": told(option) }, part, ...grids);
  };
  const how = howToClick(board);
  const prompts = [how, listed.length > 0 && (how ? "Or choose a move:" : "Choose a move:")];
  const [headline, sentence] = news(turns, controls.hint);
  const heading = html("h3", { tabindex: -1, class: isOver(turn) ? "over" : "" }, headline);
  const focused = element.contains(document.activeElement);
  const stage = html(
    "div",
    { class: "stage" },
    standing.score !== null && drawTotals(turn),
    board,
    yours && standing.cut && html("p", { class: "footnote" }, "There are more moves than can be listed."),
    yours && standing.cut && drawTypedMove(controls.playTyped),
    html(
      "p",
      { class: "second-click" },
      "Several moves change that. Click another part of yours, or the same to go back.",
    ),
    html("p", { class: "footnote" }, prompts.filter(Boolean).join(" ")),
    html("div", { class: "row moves" }, ...listed.map(button)),
  );
  // The aside comes first, so that Hint is one Tab from the heading however many moves there are.
  const beside = html("div", { class: "beside" }, drawHistory(turns, controls), stage);
  fill(element, heading, html("p", { class: "news" }, sentence), beside);
  fill(byId("play-news"), `${headline}. ${sentence}`);
  if (focused) heading.focus({ preventScroll: true });
}
