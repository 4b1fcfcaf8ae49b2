/** @import { Outline, Step, Verdict } from "./messages.js" */
import { byId, code, fill, html, input, onSubmit, prose } from "./dom.js";
import { Outlet } from "./server.js";
import { drawVerdict } from "./verdict.js";

const STAMPS = { proved: "Proved", checked: "Only checked, not proved", refuted: "False", none: "No law found" };
const LEADS = { wins: "The player to move wins exactly when", grundy: "The Grundy value is", score: "The score is" };

/** @param {Step} step */
function drawStep({ title, text, items }) {
  const list = items.map((item) => html("p", { class: "item" }, ...prose(item)));
  return html("li", {}, title !== null && html("b", {}, `${title}: `), ...prose(text), ...list);
}

export class LawView {
  /** @type {Outline | undefined} */
  outline;
  #law = new Outlet(byId("law-result"));
  #claim = new Outlet(byId("claim-result"));

  /** @param {(question: string) => void} play */
  constructor(play) {
    this.play = play;
    byId("law-grundy").addEventListener("input", () => this.refresh());
    onSubmit("claim-form", () => this.#prove(input("claim-text").value));
    byId("claim-own").addEventListener("click", () => this.#prove());
  }

  /** Forgets the claim that was made of another game. */
  reset() {
    input("claim-text").value = "";
  }

  async refresh() {
    const grundy = input("law-grundy").checked;
    const law = grundy ? "grundy" : this.outline?.scores ? "score" : "wins";
    const [field] = this.outline?.fields ?? [];
    const term = field?.kind === "int" ? field.name : `len(${field?.name})`;
    input("claim-text").placeholder = `such as ${term} % 3${law === "wins" ? " != 0" : ""}`;
    fill(byId("claim-lead"), LEADS[law]);
    fill(byId("claim-own"), "Try the file’s ", code(law)).hidden = !this.outline?.laws.includes(law);
    // A verdict on other rules must not stay in sight, even dimmed.
    this.#claim.cancel();
    fill(this.#claim.element);
    fill(this.#law.element, html("p", { class: "faint" }, "Looking for a law…"));
    this.#show(this.#law, await this.#law.ask("find", { grundy }));
  }

  /** @param {string} [claim] Left out for the law that the file states. */
  async #prove(claim) {
    const details = { claim, grundy: input("law-grundy").checked };
    fill(this.#claim.element, html("p", { class: "faint" }, "Trying the claim…"));
    this.#show(this.#claim, await this.#claim.ask("prove", details));
    this.#claim.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Outlet} outlet
   * @param {Verdict | undefined} verdict
   */
  #show(outlet, verdict) {
    if (!verdict) return;
    const { status, formula, scope, steps, source, counterexample } = verdict;
    const drawn = drawVerdict(
      status,
      STAMPS[status],
      scope,
      formula !== null && html("p", {}, formula.lead),
      formula !== null && html("pre", { class: "formula" }, formula.text),
      steps.length > 0 && status === "proved" && html("h3", {}, "Proof"),
      html(status === "proved" ? "ol" : "ul", {}, ...steps.map(drawStep)),
      source !== null && html("details", {}, html("summary", {}, "As Python"), html("pre", {}, source)),
      counterexample !== null && html("button", { click: () => this.play(counterexample) }, "Play the counterexample"),
    );
    drawn.style.setProperty("--letters", String(formula?.text.length));
    fill(outlet.element, drawn);
  }
}
