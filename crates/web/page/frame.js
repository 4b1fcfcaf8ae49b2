// The controls around the views: tabs, the theme, and folding the rules away.

import { byId, fill } from "./dom.js";
import { shared } from "./storage.js";

const TABS = /** @type {const} */ (["table", "law", "play", "contest"]);

/** @typedef {(typeof TABS)[number]} Tab */

export class Tabs {
  /** @type {Tab} */
  current = "table";
  #onShow = () => {};

  /** @param {() => void} onShow */
  constructor(onShow) {
    this.show(TABS.find((tab) => tab === shared.recall("tab")) ?? "table");
    this.#onShow = onShow;
    TABS.forEach((tab, at) => {
      byId(`${tab}-tab`).addEventListener("click", () => this.show(tab));
      byId(`${tab}-tab`).addEventListener("keydown", ({ key }) => {
        const step = { ArrowRight: 1, ArrowLeft: TABS.length - 1 }[key];
        if (step) this.show(TABS[(at + step) % TABS.length], true);
      });
    });
  }

  /** @param {Tab} shown */
  show(shown, focus = false) {
    this.current = shown;
    shared.remember("tab", shown);
    for (const tab of TABS) {
      byId(tab).hidden = tab !== shown;
      byId(`${tab}-tab`).ariaSelected = String(tab === shown);
      byId(`${tab}-tab`).tabIndex = tab === shown ? 0 : -1;
    }
    if (focus) byId(`${shown}-tab`).focus();
    this.#onShow();
  }
}

/** The theme is the system's until the user picks the other one. */
export function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => (system.matches ? "dark" : "light");
  let chosen = shared.recall("theme");
  const apply = () => {
    document.documentElement.style.colorScheme = chosen ?? "";
    fill(byId("theme"), (chosen ?? usual()) === "dark" ? "Light" : "Dark");
  };
  byId("theme").addEventListener("click", () => {
    const other = (chosen ?? usual()) === "dark" ? "light" : "dark";
    chosen = other === usual() ? null : other;
    shared.remember("theme", chosen);
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}

export function setUpFold() {
  byId("fold").addEventListener("click", () => {
    const folded = (byId("rules").hidden = !byId("rules").hidden);
    fill(byId("fold"), folded ? "Show rules" : "Hide rules").ariaExpanded = String(!folded);
  });
}
