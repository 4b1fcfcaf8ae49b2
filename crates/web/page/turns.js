// How a game stands for the user, turn by turn.

/** @import { Move, Standing, Target } from "./messages.js" */
/** @import { Layout, Option } from "./sheets.js" */
import { isBest, isSame, points, told } from "./move.js";
import { layOut, optionsOf } from "./sheets.js";

const RANKS = { loss: 0, draw: 1, win: 2 };

/** @typedef {{ you: bigint, engine: bigint }} Totals */

/** @typedef {{ move: Move, key?: string, clicked?: Target }} Step A move, with the option and the piece chosen. */

/**
 * @typedef {object} Turn
 * @property {Standing} standing
 * @property {Layout} layout
 * @property {Option[]} options
 * @property {boolean} yours
 * @property {Totals} earned By the moves so far.
 * @property {Move} [after] The move that led here, which the opening lacks.
 * @property {string} [key]
 * @property {Target} [clicked]
 */

/** @type {(totals: Totals, yours: boolean, points?: string | null) => Totals} */
function add({ you, engine }, yours, points) {
  const more = BigInt(points ?? 0);
  return yours ? { you: you + more, engine } : { you, engine: engine + more };
}

/**
 * The option that a step stands for. A move of the engine's has no key, and is made in the first way that it can be.
 * @type {(turn: Turn, step: Step) => Option | undefined}
 */
function optionFor({ standing, layout }, { move, key }) {
  const alike = optionsOf({ ...standing, choices: standing.choices.filter((choice) => isSame(choice, move)) }, layout);
  return alike.find((option) => option.key === key) ?? alike[0];
}

/** @type {(previous: Turn | undefined, standing: Standing, yours: boolean, step?: Step) => Turn} */
export function turnAfter(previous, standing, yours, step) {
  const made = previous && step && optionFor(previous, step);
  const after = step && { ...step.move, description: (made ?? step.move).description };
  const earned = add(previous?.earned ?? { you: 0n, engine: 0n }, !yours, after?.points);
  const layout = layOut(standing.parts, previous?.layout, made);
  const options = optionsOf(standing, layout);
  return { standing, layout, options, yours, earned, after, key: made?.key, clicked: step?.clicked };
}

/** @param {Turn} turn */
export const isOver = ({ standing }) => !standing.choices.length && !standing.cut;

/** @param {Turn} turn The points of the moves and, once the game is over, those that its `result` gives. */
export const totals = (turn) => add(turn.earned, turn.yours, isOver(turn) ? turn.standing.score : null);

/** @param {Turn} turn The user's points less the engine's, by the end of perfect play. */
function lead({ earned, yours, standing }) {
  const { you, engine } = add(earned, yours, standing.score);
  return you - engine;
}

/** @param {bigint} lead */
const margin = (lead) => (lead > 0n ? `${points(lead)} ahead` : lead < 0n ? `${points(-lead)} behind` : "level");

/** @param {Turn} turn How well the user stands: 0 for a loss, 1 for a draw and 2 for a win. */
export function rank(turn) {
  const { standing, yours } = turn;
  if (standing.score !== null) return 1 + Math.sign(Number(lead(turn)));
  return yours ? RANKS[standing.outcome] : 2 - RANKS[standing.outcome];
}

/** @param {Turn} turn */
export const bestOptions = ({ options, standing }) => options.filter((option) => isBest(option, standing));

/** @param {Turn} turn The user's. */
export function advice(turn) {
  const { outcome, score } = turn.standing;
  if (outcome === "loss" && score === null) return "No move helps: against perfect play this position is lost.";
  const [best] = bestOptions(turn);
  const aim = score !== null ? `lets you finish ${margin(lead(turn))}` : outcome === "win" ? "wins" : "keeps the draw";
  return best ? `“${told(best)}” ${aim}.` : `A move ${aim}, but it is not among those listed.`;
}

/** @param {Turn[]} turns Says where a finished game was decided. */
export function review(turns) {
  if (turns[0].standing.score !== null) return reviewPoints(turns);
  const end = rank(turns[turns.length - 1]);
  const slip = turns.findIndex((turn) => rank(turn) === end);
  if (end === RANKS.win) return "You kept the win with every move.";
  if (slip === 0) return `Against perfect play it was ${end === RANKS.loss ? "lost" : "drawn"} from the start.`;
  const { standing } = turns[slip - 1];
  const [better] = bestOptions(turns[slip - 1]);
  const instead = better ? ` “${better.description}” would have ${standing.outcome === "win" ? "won" : "drawn"}.` : "";
  const what = end === RANKS.loss ? "The game was lost" : "The win slipped away";
  return `${what} at move ${slip}, “${turns[slip].after?.description}”.${instead}`;
}

/** @param {Turn[]} turns Names the first move that gave points away. */
function reviewPoints(turns) {
  const best = lead(turns[0]);
  const slip = turns.findIndex((turn) => lead(turn) < best);
  if (slip < 0) return `You made no mistake: the best was to finish ${margin(best)}.`;
  const [better] = bestOptions(turns[slip - 1]);
  const instead = better ? ` With “${better.description}” you could have finished ${margin(best)}.` : "";
  return `Move ${slip}, “${turns[slip].after?.description}”, cost you ${points(best - lead(turns[slip]))}.${instead}`;
}
