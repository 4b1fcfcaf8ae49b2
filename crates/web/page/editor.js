/** @import { Refusal } from "./messages.js" */
import { byId, code, fill, html, prose } from "./dom.js";
import * as cm from "./vendor/codemirror.js";

const { tags } = cm;

const colours = cm.HighlightStyle.define([
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--number)" },
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "700" },
]);

const theme = cm.EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", fontSize: "0.9rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content": { padding: "0.6rem 0.6rem 0.6rem 0" },
  ".cm-cursor": { borderLeft: "2px solid var(--ink)" },
  ".cm-gutters": { background: "transparent", color: "var(--faint)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { paddingRight: "0.6rem", opacity: "0.75" },
  ".cm-selectionBackground": { background: "var(--selection) !important" },
  ".cm-tooltip": { background: "var(--card)", border: "1px solid var(--line)", fontFamily: "var(--sans)" },
  ".cm-lintRange-error": { backgroundColor: "var(--bad-wash)" },
});

/** @param {cm.EditorState} state A line that wraps goes on below its own indent, so blocks keep their shape. */
function hangingIndents({ doc }) {
  const lines = Array.from({ length: doc.lines }, (_, at) => doc.line(at + 1)).filter((line) => line.length > 30);
  const indents = lines.map(({ from, text }) => {
    const hang = Math.min(text.search(/[^ ]|$/), 20) + 2;
    const style = `padding-left: calc(${hang}ch + 6px); text-indent: -${hang}ch`;
    return cm.Decoration.line({ attributes: { style } }).range(from);
  });
  return cm.Decoration.set(indents);
}

/**
 * Where Chromium itself types over a selection, it tries to carry the colour over as an inline style, which the
 * security policy refuses. So the editor makes that change instead.
 */
const typingOver = cm.EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

export class Editor {
  #view;
  #extensions;
  #key = "";
  /** @type {Map<string, cm.EditorState>} */
  #states = new Map();

  /** @param {(text: string) => void} onEdit */
  constructor(onEdit) {
    this.#extensions = [
      cm.lintGutter(),
      cm.lineNumbers(),
      cm.history(),
      cm.drawSelection(),
      cm.highlightSpecialChars(),
      cm.indentOnInput(),
      cm.indentUnit.of("    "),
      cm.bracketMatching(),
      cm.pythonLanguage,
      cm.syntaxHighlighting(colours),
      cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap, cm.indentWithTab]),
      cm.EditorView.lineWrapping,
      cm.EditorView.decorations.compute(["doc"], hangingIndents),
      cm.EditorView.contentAttributes.of({ "aria-label": "Rules, in Python" }),
      cm.EditorView.updateListener.of((update) => update.docChanged && onEdit(this.text)),
      typingOver,
      theme,
    ];
    // In a shadow root CodeMirror adopts its style sheets, and so needs no inline styles from the security policy.
    const root = byId("editor").attachShadow({ mode: "open" });
    this.#view = new cm.EditorView({ parent: root, root });
  }

  /** @returns {string} */
  get text() {
    return this.#view.state.doc.toString();
  }

  /**
   * Shows another file. Each keeps its own undo history.
   * @param {string} key
   * @param {string} text
   */
  load(key, text) {
    this.#states.set(this.#key, this.#view.state);
    this.#key = key;
    const earlier = this.#states.get(key);
    const fresh = () => cm.EditorState.create({ doc: text, extensions: this.#extensions });
    this.#view.setState(earlier?.doc.toString() === text ? earlier : fresh());
  }

  focus() {
    this.#view.focus();
  }

  /** @param {string} text Replaces everything, as an edit that can be undone. */
  replace(text) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }

  clearFault() {
    this.#view.dispatch(cm.setDiagnostics(this.#view.state, []));
    fill(byId("fault"));
  }

  /** @param {Refusal} refusal Underlines the cause, and says it in full below the editor. */
  showFault({ message, fault }) {
    const { state } = this.#view;
    const [from, to] = fault?.range?.map((offset) => Math.min(offset, state.doc.length)) ?? [];
    this.#view.dispatch(cm.setDiagnostics(state, from === undefined ? [] : [{ from, to, severity: "error", message }]));
    const visit = () => {
      this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
      this.#view.focus();
    };
    fill(
      byId("fault"),
      from !== undefined && html("button", { click: visit }, `Line ${state.doc.lineAt(from).number}`),
      ...prose(message),
      fault?.call ? html("small", {}, "While running ", code(fault.call)) : null,
      fault?.help ? html("small", {}, ...prose(fault.help)) : null,
    );
  }
}
