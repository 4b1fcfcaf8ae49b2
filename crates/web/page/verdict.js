import { html, prose } from "./dom.js";

/** Each status has a sign, a colour and a frame of its own. */
const SIGNS = { proved: "✓", checked: "?", refuted: "✕", none: "–" };

/**
 * @param {keyof typeof SIGNS} status
 * @param {string} words
 * @param {string} scope
 * @param {import("./dom.js").Child[]} contents
 */
export function drawVerdict(status, words, scope, ...contents) {
  const stamp = html("strong", {}, html("span", { class: "sign", "aria-hidden": true }, SIGNS[status]), words);
  const header = html("header", {}, stamp, html("span", {}, ...prose(scope)));
  const body = contents.length > 0 && html("div", { class: "body" }, ...contents);
  return html("article", { class: `verdict ${status}` }, header, body);
}
