// Draws a position for play: a grid's cells, a tree's nodes or a heap's stones to click, or else its text.

/** @import { Choice, Heap, Picture, Target, TreeNode } from "./messages.js" */
/** @import { Attributes } from "./dom.js" */
import { code, html } from "./dom.js";
import { drawClickable } from "./grid.js";
import { told } from "./move.js";
import { drawTree } from "./tree.js";

/** @typedef {(target: Target) => Attributes | undefined} Control */
/** @typedef {{ parts: Picture[], clicked?: Target }} Frame A position, and the click that led to it. */
/** @typedef {Heap & { part: number, heap: number, was: number }} Line A heap's place on the board. */

/** @param {TreeNode[]} nodes */
const edges = (nodes) => new Set(nodes.map((node) => `${nodes[node.parent].label} ${node.label}`));

/** @param {TreeNode[]} nodes */
const labels = (nodes) => new Set(nodes.map((node) => node.label));

/**
 * A tree keeps the layout of the earliest one that contains it, so nodes do not jump about as others go.
 * @param {TreeNode[]} now
 * @param {Frame[]} frames
 * @param {(label: string) => Attributes | undefined} [control] Absent once the game has ended, which takes the root.
 */
function drawNodes(now, frames, control) {
  const past = frames.flatMap(({ parts }) => parts.flatMap(({ tree }) => (tree ? [tree] : [])));
  const whole = past.find((tree) => edges(now).isSubsetOf(edges(tree))) ?? now;
  return drawTree(whole, { gone: labels(whole).difference(labels(now.slice(control ? 0 : 1))), control });
}

/**
 * Each heap stays on the line where it was, although unordered heaps arrive sorted and empty ones may be dropped.
 * @param {Line[]} lines
 * @param {Frame} frame
 * @returns {Line[]}
 */
function rearrange(lines, { parts, clicked }) {
  const fresh = parts.flatMap(({ heaps = [] }, part) => heaps.map((heap, at) => ({ ...heap, part, heap: at, was: 0 })));
  const ordered = !parts.some((part) => part.unordered);
  if (ordered && fresh.length > lines.length) lines = [];
  if (ordered && fresh.length === lines.length) return fresh.map((line, at) => ({ ...line, was: lines[at].was }));
  const take = (/** @type {(line: Line) => boolean} */ fits) => {
    const at = fresh.findIndex(fits);
    return at < 0 ? undefined : fresh.splice(at, 1)[0];
  };
  const wasClicked = (/** @type {Line} */ { part, heap }) => part === clicked?.part && heap === clicked.heap;
  const unchanged = lines.map((old) => (wasClicked(old) ? undefined : take((line) => line.size === old.size)));
  const kept = lines.map((old, at) => {
    const line = unchanged[at] ?? take((line) => line.size < old.size) ?? { ...old, size: 0, heap: -1 };
    return { ...line, was: old.was };
  });
  return [...kept, ...fresh.map((line) => ({ ...line, was: line.size }))];
}

/**
 * @param {Frame[]} frames
 * @param {Control} control
 */
function drawStones(frames, control) {
  const several = frames[frames.length - 1].parts.length > 1;
  const lines = frames.reduce(rearrange, []).map(({ name, size, part, heap, was }) => {
    const stones = Array.from({ length: Math.max(size, was) }, (_, left) =>
      html("span", left < size ? { class: "stone", ...control({ part, heap, left }) } : { class: "stone gone" }),
    );
    const label = [several && heap === 0 && `part ${part + 1}: `, name && `${name} = `].filter(Boolean).join("");
    const count = html("span", { class: "count" }, label && html("small", {}, label), String(size));
    return html("div", { class: "heap" }, count, html("div", { class: "stones" }, ...stones));
  });
  const heaps = html("div", { class: "heaps" }, ...lines);
  const longest = Math.max(1, ...[...heaps.querySelectorAll(".stones")].map((stones) => stones.childElementCount));
  heaps.style.setProperty("--longest", String(longest));
  return heaps;
}

/**
 * @param {Frame[]} frames The positions so far. The last is drawn.
 * @param {Choice[]} choices The moves that may be clicked.
 * @param {(choice: Choice, target?: Target) => Attributes} control
 * @returns The board, and the moves that have a control on it.
 */
export function drawBoard(frames, choices, control) {
  const key = (/** @type {Target} */ { part, node, heap, left }) => [part, node, heap, left].join();
  const targets = new Map(choices.flatMap((choice) => choice.targets.map((target) => [key(target), choice])));
  /** @type {Set<Choice>} */
  const reached = new Set();
  /** @type {Control} */
  const controlAt = (target) => {
    const choice = targets.get(key(target));
    if (choice) reached.add(choice);
    return (
      choice && {
        role: "button",
        tabindex: 0,
        "aria-label": told(choice),
        title: told(choice),
        ...control(choice, target),
      }
    );
  };

  const { parts } = frames[frames.length - 1];
  const last = frames.findLast((frame) => frame.parts.length)?.parts ?? [];
  const board = html("div", { class: "board" });
  const widths = parts.map(({ grid = [] }) => Math.max(0, ...grid.map((row) => row.length))).filter(Boolean);
  board.style.setProperty("--columns", String(widths.reduce((sum, width) => sum + width + 1, 0)));
  if (last.length && last.every((part) => part.heaps)) board.append(drawStones(frames, controlAt));
  else if (!parts.length) board.append(last[0]?.tree ? drawNodes(last[0].tree, frames) : code("END"));
  else {
    const past = parts.length === 1 ? frames : [];
    for (const [part, { grid, tree, named, text }] of parts.entries()) {
      if (grid) {
        const own = choices.filter((choice) => choice.part === part);
        const drawn = drawClickable(grid, own, control);
        for (const choice of drawn.reached) reached.add(choice);
        if (drawn.grid.childElementCount) board.append(drawn.grid);
      } else board.append(tree ? drawNodes(tree, past, (node) => controlAt({ part, node })) : code(named ?? text));
    }
  }
  return { board, reached };
}
