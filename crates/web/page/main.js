// Keeps the visible view in step with the rules in the editor.

/** @import { Tab } from "./frame.js" */
import { ContestView } from "./contest.js";
import { byId, fill, input, notice } from "./dom.js";
import { Tabs, setUpFold, setUpTheme } from "./frame.js";
import { LawView } from "./law.js";
import { PlayView } from "./play.js";
import { Outlet, onFault, setRules } from "./server.js";
import { Shelf } from "./shelf.js";
import { shared } from "./storage.js";
import { TableView } from "./table.js";

/** How long typing must pause before the rules are compiled. */
const TYPING_MS = 120;

setUpTheme();
setUpFold();

const views = {
  table: new TableView(playFrom),
  law: new LawView(playFrom),
  play: new PlayView(),
  contest: new ContestView(),
};
const tabs = new Tabs(refreshVisible);
const compiler = new Outlet(byId("fault"), (refusal) => {
  // Nothing that other rules gave may stay in sight, and the editor may be hidden.
  fill(byId("title"), "These rules cannot be run");
  fill(byId("broken"), refusal);
  byId("views").classList.add("broken");
});
const shelf = new Shelf(await (await fetch("api/games")).json(), rulesChanged);

/** @type {Set<Tab>} The views that have yet to show the compiled rules. Empty while there are none. */
const due = new Set();
/** The fields of the last rules that compiled, or nothing once another game is picked. */
let signature = "";
let typing = 0;

/**
 * @param {string} source
 * @param {boolean} edited
 */
function rulesChanged(source, edited) {
  if (!edited) input("misere").checked = shared.recall(`misere:${shelf.key}`) !== null;
  setRules(source, input("misere").checked);
  views.play.stop();
  due.clear();
  byId("views").classList.add("stale");
  if (!edited) signature = "";
  clearTimeout(typing);
  typing = window.setTimeout(compile, edited ? TYPING_MS : 0);
}

async function compile() {
  const outline = await compiler.ask("outline", {});
  if (!outline) return;
  shelf.editor.clearFault();
  fill(byId("broken"));
  fill(byId("title"), outline.title || "Your game");
  fill(byId("notes"), ...outline.notes.map(notice));
  for (const id of ["table-grundy", "law-grundy"]) {
    // A game for points has a score, and no Grundy values.
    input(id).checked &&= !outline.scores;
    byId(`${id}-label`).hidden = outline.scores;
  }
  views.law.outline = views.play.outline = outline;
  const fields = `(${outline.fields.map(({ name, kind }) => `${name} ${kind}`).join()})`;
  if (signature !== fields) {
    signature = fields;
    views.table.reset();
    views.law.reset();
    views.contest.reset(shelf.key);
    views.play.reset(shelf.key, signature);
  }
  byId("views").classList.remove("stale", "broken");
  due.add("table").add("law").add("play").add("contest");
  refreshVisible();
}

function refreshVisible() {
  if (due.delete(tabs.current)) void views[tabs.current].refresh();
}

/** @param {string} question */
function playFrom(question) {
  views.play.choose(question);
  due.add("play");
  tabs.show("play", true);
}

byId("misere").addEventListener("change", () => {
  shared.remember(`misere:${shelf.key}`, input("misere").checked ? "on" : null);
  rulesChanged(shelf.editor.text, true);
});
onFault((refusal) => shelf.editor.showFault(refusal));
shelf.pick(shared.recall("game"));
