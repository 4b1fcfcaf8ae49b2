// Draws a position for play: a grid's cells, the nodes of a graph or tree, or a heap's stones to click, or else its text.

/** @import { Heap, Picture, Target, TreeNode } from "./messages.js" */
/** @import { Attributes } from "./dom.js" */
/** @import { Option } from "./sheets.js" */
/** @import { Turn } from "./turns.js" */
import { makeClickable } from "./clicks.js";
import { code, html } from "./dom.js";
import { drawGraph } from "./graph.js";
import { cellName, drawGrid } from "./grid.js";
import { told } from "./move.js";
import { marksOf, rowsOn } from "./sheets.js";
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
  const all = frames.reduce(rearrange, []);
  // A split often leaves an empty heap, which gets no line unless it once had stones.
  const shown =
    several && all.some(({ size }) => size) ? all.filter(({ size, was, name }) => size || was || name) : all;
  const lines = shown.map(({ name, size, part, heap, was }) => {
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
 * @param {Turn[]} turns The last is drawn.
 * @param {Option[]} options The moves that may be clicked.
 * @param {(option: Option, target?: Target) => Attributes} control
 * @returns The board, and the moves that have a control on it.
 */
export function drawBoard(turns, options, control) {
  const key = (/** @type {Target} */ { part, node, heap, left }) => [part, node, heap, left].join();
  const targets = new Map(options.flatMap((option) => option.targets.map((target) => [key(target), option])));
  /** @type {Set<Option>} */
  const reached = new Set();
  /** @type {Control} */
  const controlAt = (target) => {
    const option = targets.get(key(target));
    if (!option) return;
    reached.add(option);
    return { role: "button", tabindex: 0, "aria-label": told(option), title: told(option), ...control(option, target) };
  };
  /** @type {(picture: HTMLElement, own: Option[], spots: (option: Option) => string[]) => HTMLElement} */
  const clickable = (picture, own, spots) => {
    const reaches = own.map((option) => ({ option, spots: new Set(spots(option)) }));
    for (const option of makeClickable(picture, reaches, control)) reached.add(option);
    return picture;
  };

  const frames = turns.map(({ standing, clicked }) => ({ parts: standing.parts, clicked }));
  const { standing, layout } = turns[turns.length - 1];
  const { parts, graph } = standing;
  const last = frames.findLast((frame) => frame.parts.length)?.parts ?? [];
  const board = html("div", { class: "board" });
  if (graph) board.append(clickable(drawGraph(graph), options, ({ nodes }) => nodes));
  else if (last.length && last.every((part) => part.heaps)) board.append(drawStones(frames, controlAt));
  else if (!layout.sheets.length) board.append(last[0]?.tree ? drawNodes(last[0].tree, frames) : code("END"));
  else {
    const past = parts.length === 1 ? frames : [];
    for (const [sheet, { grid, tree, named, text }] of layout.sheets.entries()) {
      if (grid) {
        const own = options.filter((option) => option.sheet === sheet);
        const traces = [...marksOf(grid).map(({ cell }) => cell), ...own.flatMap(({ cells }) => cells)];
        const drawn = drawGrid(rowsOn(layout, parts, sheet), traces);
        if (drawn.childElementCount) board.append(clickable(drawn, own, ({ cells }) => cells.map(cellName)));
      } else {
        const part = layout.places.findIndex((place) => place.sheet === sheet);
        board.append(tree ? drawNodes(tree, past, (node) => controlAt({ part, node })) : code(named ?? text));
      }
    }
    const grids = [...board.querySelectorAll(".grid")];
    const columns = grids.reduce((sum, grid) => sum + grid.querySelectorAll("[data-column]").length + 1, 0);
    board.style.setProperty("--columns", String(columns));
  }
  // Moves on a graph or in one row may be told by their fields, which the picture does not name.
  const isRow = parts[0]?.grid?.length === 1 && !standing.choices.some((choice) => choice.cuts_out);
  if (parts.length === 1 && (graph || isRow))
    board.append(html("p", { class: "fields" }, code(parts[0].named ?? parts[0].text)));
  return { board, reached };
}
