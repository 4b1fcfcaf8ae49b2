// A graph with its tokens.
//
// Nodes are placed by stress majorisation (Gansner, Koren and North): each in turn moves to where its distances to the
// others best match the lengths of the shortest paths. Nothing is random, so a graph looks the same after every move.

/** @import { Graph, Layer } from "./messages.js" */
import { code, html, svg } from "./dom.js";

const EDGE = 110;
const RADIUS = 21;
const MARGIN = 58;
const ROUNDS = 120;

/** @typedef {{ x: number, y: number }} Point */

/** @param {Graph} graph The lengths of the shortest paths. Nodes that no path joins are a little further than any. */
function distances({ nodes, edges }) {
  const far = nodes.map((_, u) => nodes.map((_, v) => (u === v ? 0 : Infinity)));
  for (const [u, v] of edges.map(({ ends }) => ends.map((end) => nodes.indexOf(end)))) {
    if (u !== v) far[u][v] = far[v][u] = 1;
  }
  for (const via of nodes.keys()) {
    for (const row of far) for (const v of nodes.keys()) row[v] = Math.min(row[v], row[via] + far[via][v]);
  }
  const apart = Math.max(...far.flat().filter(Number.isFinite)) / 2 + 1;
  return far.map((row) => row.map((length) => (Number.isFinite(length) ? length : apart)));
}

/** @param {Graph} graph */
function layOut(graph) {
  const far = distances(graph);
  // They start on a circle, each beside the nearest that is left, so that few edges have to untwist.
  const [left, tour] = [new Set(far.keys()), /** @type {number[]} */ ([])];
  while (left.size) {
    const from = far[tour.at(-1) ?? 0];
    const next = [...left].reduce((a, b) => (from[b] < from[a] ? b : a));
    left.delete(next);
    tour.push(next);
  }
  const points = far.map((_, at) => {
    const angle = (2 * Math.PI * tour.indexOf(at)) / far.length;
    return { x: Math.cos(angle), y: Math.sin(angle) };
  });
  for (let round = 0; round < ROUNDS && points.length > 1; round++) {
    points.forEach((point, u) => {
      let [x, y, total] = [0, 0, 0];
      points.forEach((other, v) => {
        if (u === v) return;
        const weight = far[u][v] ** -2;
        const stretch = far[u][v] / (Math.hypot(point.x - other.x, point.y - other.y) || 1);
        x += weight * (other.x + stretch * (point.x - other.x));
        y += weight * (other.y + stretch * (point.y - other.y));
        total += weight;
      });
      Object.assign(point, { x: x / total, y: y / total });
    });
  }
  // The two nodes furthest apart lie from left to right, and the two nearest have room for an arrow between them.
  const pairs = points.flatMap((a, u) => points.slice(u + 1).map((b) => [b.x - a.x, b.y - a.y]));
  pairs.sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
  const [nearest, furthest] = [pairs[0] ?? [1, 0], pairs.at(-1) ?? [1, 0]];
  const scale = EDGE * Math.min(3, Math.max(1, 0.7 / Math.hypot(...nearest)));
  const turn = new DOMMatrix().scale(scale).rotateFromVector(furthest[0], -furthest[1]);
  return new Map(graph.nodes.map((node, at) => [node, turn.transformPoint(points[at])]));
}

/** @type {(from: Point, to: Point, length: number) => Point} */
function towards(from, to, length) {
  const share = length / Math.hypot(to.x - from.x, to.y - from.y);
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

/**
 * The two points that pull an edge into shape: aside by `bend`, or above its node for a loop.
 * @type {(from: Point, to: Point, bend: number) => Point[]}
 */
function pulls(from, to, bend) {
  if (from === to) return [-1, 1].map((side) => ({ x: from.x + side * 40, y: from.y - 66 }));
  const [x, y] = [to.x - from.x, to.y - from.y];
  return [1 / 3, 2 / 3].map((along) => ({ x: from.x + along * x + bend * y, y: from.y + along * y - bend * x }));
}

/** @type {(from: Point, to: Point, bend: number, directed: boolean, label: string) => SVGElement[]} */
function drawEdge(from, to, bend, directed, label) {
  const [first, second] = pulls(from, to, bend);
  const tip = towards(to, second, RADIUS + 2);
  const path = [towards(from, first, RADIUS), first, second, tip].map(({ x, y }) => `${x} ${y}`);
  const heading = (Math.atan2(to.y - second.y, to.x - second.x) * 180) / Math.PI;
  const head = { points: "1,0 -13,-6 -13,6", transform: `translate(${path[3]}) rotate(${heading})` };
  return [
    svg("path", { d: `M ${path[0]} C ${path.slice(1).join(" ")}` }),
    ...(directed ? [svg("polygon", head)] : []),
    ...(label ? [svg("text", { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, dy: "0.35em" }, label)] : []),
  ];
}

/** @param {Graph} graph Returns a figure, in which each node has a `data-spot`. */
export function drawGraph(graph) {
  const { edges, directed, layers } = graph;
  const points = layOut(graph);
  const at = (/** @type {string} */ node) => points.get(node) ?? { x: 0, y: 0 };
  const holding = (/** @type {Layer["holds"]} */ holds) => layers.filter((layer) => layer.holds === holds);
  const [tokens, [marked], [kept]] = [holding("tokens"), holding("nodes"), holding("edges")];
  const name = (/** @type {string[]} */ ends) => (directed ? ends : ends.toSorted()).join();

  const lines = edges.map(({ ends, label }, index) => {
    // Edges that share their ends bow apart.
    const twins = edges.filter((other) => String(other.ends.toSorted()) === String(ends.toSorted()));
    const bend = 0.3 * (twins.indexOf(edges[index]) - (twins.length - 1) / 2) * (ends[0] < ends[1] ? 1 : -1);
    const isOut = kept && !kept.items.some((item) => name(item) === name(ends));
    const drawn = drawEdge(at(ends[0]), at(ends[1]), bend, directed, label);
    return svg("g", { class: isOut ? "edge out" : "edge" }, ...drawn);
  });
  const discs = [...points].map(([node, { x, y }]) => {
    const on = (/** @type {Layer | undefined} */ layer) => layer?.items.filter(([item]) => item === node).length ?? 0;
    const badges = tokens.map((layer, index) => {
      const corner = `rotate(${index * 60 + 45}) translate(0 ${-RADIUS}) rotate(${-index * 60 - 45})`;
      const attributes = { class: `token kind-${index % 3}`, transform: corner, "data-count": on(layer) };
      const count = on(layer) > 1 && svg("text", { dy: "0.35em" }, String(on(layer)));
      return on(layer) > 0 && svg("g", attributes, svg("circle", { r: 11 }), count);
    });
    return svg(
      "g",
      { class: on(marked) ? "node held" : "node", transform: `translate(${x} ${y})`, "data-spot": node },
      svg("circle", { r: RADIUS }),
      svg("text", { dy: "0.35em", "font-size": Math.min(19, 56 / node.length) }, node),
      ...badges,
    );
  });

  const [xs, ys] = [[...points.values()].map(({ x }) => x), [...points.values()].map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  const [width, height] = [Math.max(...xs) + MARGIN - left, Math.max(...ys) + MARGIN - top];
  const drawing = svg("svg", { viewBox: `${left} ${top} ${width} ${height}` }, ...lines, ...discs);
  drawing.style.setProperty("--across", String(width / EDGE));
  drawing.style.setProperty("--down", String(height / EDGE));
  /** @type {(layer: Layer | undefined, look: string) => HTMLElement | undefined} */
  const key = (layer, look) => layer && html("span", {}, html("span", { class: `swatch ${look}` }), code(layer.field));
  const keys = tokens.map((layer, index) => key(layer, `token kind-${index % 3}`));
  const caption = html("figcaption", { class: "row" }, ...keys, key(marked, "held"), key(kept, "edge"));
  return html("figure", { class: "graph" }, drawing, caption);
}
