/** @import { Choice, Move, Standing } from "./messages.js" */
import { code, html } from "./dom.js";

/** @param {string | bigint} count Such as “3 points”. */
export const points = (count) => `${count} ${/^-?1$/.test(String(count)) ? "point" : "points"}`;

/** @param {Move} move Its words, with what it earns. */
export const told = (move) => (move.points ? `${move.description}, for ${points(move.points)}` : move.description);

/** @type {(a: Move, b: Move) => boolean} */
export const isSame = (a, b) => a.text === b.text && a.points === b.points;

/**
 * Whether a move keeps all that its position is worth.
 * @param {Choice} choice
 * @param {Standing} standing
 */
export const isBest = (choice, standing) => choice.outcome === standing.outcome && choice.score === standing.score;

/** @param {Choice} move Its words, and the position that it leaves where that is short and not already said. */
export function describe(move) {
  const { description, text, parts } = move;
  const earned = move.points !== null && html("span", { class: "faint" }, ` for ${points(move.points)}`);
  // A short string shows a move better than any words about it.
  if (text.startsWith("'") && text.length <= 30 && description.includes("'"))
    return html("span", { title: description }, code(text), earned);
  const said = description.includes("→") || parts.length !== 1 || text.startsWith("Tree(") || description === text;
  return html(
    "span",
    { title: text },
    description,
    !said && text.length <= 30 && html("span", { class: "faint" }, " → ", code(text)),
    earned,
  );
}
