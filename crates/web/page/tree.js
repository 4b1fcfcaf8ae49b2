/** @import { TreeNode } from "./messages.js" */
import { svg } from "./dom.js";

const ACROSS = 60;
const DOWN = 72;
const RADIUS = 21;

/**
 * Places the leaves side by side and each parent midway above its children.
 * @param {TreeNode[]} nodes In preorder.
 */
function layOut(nodes) {
  const places = nodes.map(() => ({ depth: 0, least: Infinity, most: -Infinity, x: 0, y: 0 }));
  let leaves = 0;
  nodes.forEach(({ parent }, at) => {
    places[at].depth = at && places[parent].depth + 1;
    if (nodes[at + 1]?.parent !== at) places[at].least = places[at].most = leaves++;
  });
  for (let at = nodes.length - 1; at >= 0; at--) {
    const [place, above] = [places[at], places[nodes[at].parent]];
    const middle = (place.least + place.most) / 2;
    [place.x, place.y] = [(middle + 0.5) * ACROSS, (place.depth + 0.5) * DOWN];
    [above.least, above.most] = [Math.min(above.least, middle), Math.max(above.most, middle)];
  }
  return { places, width: leaves * ACROSS, height: Math.max(...places.map(({ y }) => y)) + DOWN / 2 };
}

/**
 * @param {TreeNode[]} nodes
 * @param {object} options
 * @param {Set<string>} [options.gone] Labels of nodes that were removed, which leave a trace.
 * @param {(label: string) => import("./dom.js").Attributes | undefined} [options.control] Makes a node clickable.
 */
export function drawTree(nodes, { gone, control } = {}) {
  const { places, width, height } = layOut(nodes);
  const state = (/** @type {string} */ label) => (gone?.has(label) ? "gone" : "");
  const edges = nodes.slice(1).map(({ label, parent }, at) => {
    const [from, to] = [places[parent], places[at + 1]];
    return svg("line", {
      class: state(label) || state(nodes[parent].label),
      x1: from.x,
      y1: from.y,
      x2: to.x,
      y2: to.y,
    });
  });
  const discs = nodes.map(({ label }, at) => {
    const { x, y } = places[at];
    const attributes = { class: `node ${at ? "" : "root"} ${state(label)}`, transform: `translate(${x} ${y})` };
    const size = Math.min(19, 56 / label.length);
    const parts = [svg("circle", { r: RADIUS }), svg("text", { dy: "0.35em", "font-size": size }, label)];
    return svg("g", { ...attributes, ...control?.(label) }, ...parts);
  });
  const drawing = svg("svg", { class: "tree", viewBox: `0 0 ${width} ${height}` }, ...edges, ...discs);
  drawing.style.setProperty("--across", String(width / ACROSS));
  drawing.style.setProperty("--down", String(height / DOWN));
  return drawing;
}
