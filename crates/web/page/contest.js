// A problem's sample, checked against the rules, and the solution to submit.

/** @import { SampleReport } from "./messages.js" */
import { byId, code, counted, download, fill, html, input, notice, onSubmit, prose } from "./dom.js";
import { Outlet } from "./server.js";
import { shared } from "./storage.js";
import { drawVerdict } from "./verdict.js";

/** What the user types here is kept for each game. */
const BOXES = ["sample-input", "sample-answer", "export-ranges"];

/** @param {SampleReport} report */
function drawReport({ cases, matched, unfinished, mismatch, hints }) {
  const all = counted(cases, "case");
  if (!mismatch && matched === cases) return drawVerdict("proved", "The rules match the sample", all);
  if (!mismatch) return drawVerdict("checked", "Only partly compared", `${matched} of ${all} match; ${unfinished}`);
  const fact = (/** @type {string} */ label, /** @type {string} */ text) => html("p", {}, `${label} `, code(text));
  const { case: wrong, sample_says: says } = mismatch;
  return drawVerdict(
    "refuted",
    "The rules do not match the sample",
    wrong ? `case ${wrong.number} of ${cases}, at line ${wrong.line}` : `its answer goes on after ${all}`,
    wrong && fact("The case is read as", wrong.question),
    wrong && fact("The rules say", wrong.rules_say),
    says === null ? html("p", {}, "The sample’s answer ends before this case.") : fact("The sample says", says),
    ...hints.map((hint) => html("p", { class: "footnote" }, ...prose(hint))),
  );
}

export class ContestView {
  #sample = new Outlet(byId("sample-result"));
  #solution = new Outlet(byId("export-result"));
  #game = "";

  constructor() {
    onSubmit("sample-form", () => this.#check());
    onSubmit("export-form", () => this.#export());
    for (const id of BOXES) {
      byId(id).addEventListener("input", () => shared.remember(`${id}:${this.#game}`, input(id).value || null));
    }
    byId("sample-form").addEventListener("input", () => this.#withdraw(this.#sample));
    byId("export-form").addEventListener("input", () => this.#withdraw(this.#solution));
  }

  /** @param {string} game */
  reset(game) {
    this.#game = game;
    for (const id of BOXES) input(id).value = shared.recall(`${id}:${game}`) ?? "";
  }

  async refresh() {
    this.#withdraw(this.#solution);
    this.#withdraw(this.#sample);
    if (input("sample-input").value && input("sample-answer").value) await this.#check();
  }

  /** @param {Outlet} outlet */
  #withdraw(outlet) {
    outlet.cancel();
    fill(outlet.element);
  }

  async #check() {
    fill(this.#sample.element, html("p", { class: "faint" }, "Answering the sample…"));
    const sample = { input: input("sample-input").value, answer: input("sample-answer").value };
    const report = await this.#sample.ask("sample", sample);
    if (report) fill(this.#sample.element, drawReport(report));
  }

  async #export() {
    const { element } = this.#solution;
    const language = input("export-language").value === "cpp" ? "cpp" : "python";
    fill(element, html("p", { class: "faint" }, "Looking for a law…"));
    const ranges = input("export-ranges").value.split(/\s+/).filter(Boolean);
    const submission = await this.#solution.ask("export", { language, ranges });
    if (!submission) return;
    if ("obstacle" in submission) return void fill(element, notice(`nothing was exported: ${submission.obstacle}`));
    const { program } = submission;
    const name = language === "cpp" ? "solution.cpp" : "solution.py";
    const copy = html("button", { click: () => navigator.clipboard.writeText(program) }, "Copy");
    const save = html("button", { click: () => download(name, program) }, `Download ${name}`);
    fill(element, html("div", { class: "row" }, copy, save), html("pre", { class: "card program" }, program));
  }
}
