// The games to pick from, each with its own saved edits, and the buttons that add, open and download one.
//
// A game's text is stored under `draft:` and its key. The key of a built-in is its name, that of "My game" is
// `my-game`, and that of any other of the user's games is `own:` and its name. Its sample, its settings and its game in
// progress are stored likewise, after other words than `draft`.

/** @import { BuiltIn } from "./messages.js" */
import { byId, download, fill, html, input, notice } from "./dom.js";
import { Editor } from "./editor.js";
import { shared, thisTab } from "./storage.js";

const FIRST = "my-game";
const OWN = "own:";
const STARTER = `"""Take one, three or four stones. Whoever cannot move loses."""


def moves(n: int):
    for taken in (1, 3, 4):
        if taken <= n:
            yield n - taken
`;

export class Shelf {
  /** The key of the game in the editor. */
  key = FIRST;
  /** The texts that "Revert" returns to. */
  #originals;
  /** @type {Map<string, string>} The texts that the browser has refused to store. */
  #unsaved = new Map();
  #onChange;

  /**
   * @param {BuiltIn[]} builtIns
   * @param {(source: string, edited: boolean) => void} onChange
   */
  constructor(builtIns, onChange) {
    this.#originals = new Map([{ name: FIRST, text: STARTER }, ...builtIns].map(({ name, text }) => [name, text]));
    this.#onChange = onChange;
    this.editor = new Editor((text) => this.#edited(text));
    byId("game").addEventListener("change", () => this.pick(input("game").value));
    byId("revert").addEventListener("click", () => {
      this.editor.replace(this.#originals.get(this.key) ?? this.editor.text);
      this.editor.focus();
    });
    byId("new").addEventListener("click", () => this.#add("New game", STARTER));
    byId("rename").addEventListener("click", () => this.#rename());
    byId("delete").addEventListener("click", () => this.#delete());
    byId("download").addEventListener("click", () => download(`${this.#name}.py`, this.editor.text));
    byId("open").addEventListener("click", () => byId("file").click());
    byId("file").addEventListener("change", () => this.#open());
    // Another tab's edits are taken over, or the next keystroke here would overwrite them. Ctrl-Z undoes that.
    window.addEventListener("storage", () => {
      const text = this.#text(this.key);
      if (text !== undefined && text !== this.editor.text) this.editor.replace(text);
      this.#list();
    });
  }

  /** @param {string | null} key */
  pick(key) {
    this.key = key !== null && this.#text(key) !== undefined ? key : FIRST;
    shared.remember("game", this.key);
    this.editor.load(this.key, this.#text(this.key) ?? STARTER);
    this.#list();
    fill(byId("shelf-notice"));
    this.#onChange(this.editor.text, false);
  }

  get #name() {
    return this.key.startsWith(OWN) ? this.key.slice(OWN.length) : this.key;
  }

  /** @param {string} key */
  #text(key) {
    return this.#unsaved.get(key) ?? shared.recall(`draft:${key}`) ?? this.#originals.get(key);
  }

  /** @type {(key: string, text: string | null) => boolean} Whether the browser has kept it. */
  #store = (key, text) => {
    const stored = shared.remember(`draft:${key}`, text);
    if (stored || text === null) this.#unsaved.delete(key);
    else this.#unsaved.set(key, text);
    byId("unsaved").hidden = this.#unsaved.size === 0;
    return stored;
  };

  /** Brings the menu and the buttons up to date. */
  #list() {
    const keys = new Set([...shared.keysAfter("draft:"), ...this.#unsaved.keys(), this.key]);
    const own = [...keys].filter((key) => key.startsWith(OWN)).sort();
    const builtIns = [...this.#originals.keys()].slice(1).map((name) => html("option", {}, name));
    fill(
      byId("game"),
      html("option", { value: FIRST }, "My game"),
      ...own.map((key) => html("option", { value: key }, key.slice(OWN.length))),
      html("optgroup", { label: "Built in" }, ...builtIns),
    );
    input("game").value = this.key;
    byId("rename").hidden = byId("delete").hidden = this.#originals.has(this.key);
    this.#offerRevert();
  }

  #offerRevert() {
    byId("revert").hidden = (this.#originals.get(this.key) ?? this.editor.text) === this.editor.text;
  }

  /** @param {string} text */
  #edited(text) {
    if (text !== this.#text(this.key)) this.#store(this.key, text === this.#originals.get(this.key) ? null : text);
    this.#offerRevert();
    this.#onChange(text, true);
  }

  /** @param {string} name The key for a new game of this name or, where that is taken, of one with a number. */
  #freeKey(name) {
    let key = OWN + name;
    for (let copy = 2; this.#text(key) !== undefined; copy++) key = `${OWN}${name} ${copy}`;
    return key;
  }

  /**
   * Adds a game, and never replaces another.
   * @param {string} name
   * @param {string} text
   */
  #add(name, text) {
    const key = this.#freeKey(name);
    this.#store(key, text);
    this.pick(key);
    this.editor.focus();
  }

  #rename() {
    const name = prompt("A name for this game", this.#name)?.trim();
    if (!name || name === this.#name) return;
    const [old, key] = [this.key, this.#freeKey(name)];
    const copied = [shared, thisTab].flatMap((store) =>
      store.kindsFor(old).map((kind) => store.remember(`${kind}:${key}`, store.recall(`${kind}:${old}`))),
    );
    // The old name goes only once all is safe under the new one.
    if (this.#store(key, this.editor.text) && copied.every(Boolean)) this.#forget(old);
    this.pick(key);
  }

  #delete() {
    if (!confirm(`Delete “${this.#name}” from this browser?`)) return;
    this.#forget(this.key);
    this.pick(FIRST);
  }

  /** @param {string} key */
  #forget(key) {
    this.#store(key, null);
    for (const store of [shared, thisTab]) {
      for (const kind of store.kindsFor(key)) store.remember(`${kind}:${key}`, null);
    }
  }

  async #open() {
    const [file] = input("file").files ?? [];
    if (!file) return;
    try {
      const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
      this.#add(file.name.replace(/\.py$/, ""), text.replace(/\r\n?/g, "\n"));
    } catch {
      fill(byId("shelf-notice"), notice(`cannot read ${file.name}: save the file as UTF-8.`));
    }
    input("file").value = "";
  }
}
