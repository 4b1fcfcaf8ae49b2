// A game against the engine. Its moves are kept for this tab, and played again after a reload or a change of rules.

/** @import { Outline } from "./messages.js" */
/** @import { Step, Turn } from "./turns.js" */
import { byId, fill, html, input, notice, onSubmit } from "./dom.js";
import { isSame } from "./move.js";
import { Outlet } from "./server.js";
import { drawStage } from "./stage.js";
import { thisTab } from "./storage.js";
import { isOver, turnAfter } from "./turns.js";

/** Long enough to see one's own move before the reply. */
const PAUSE_MS = 500;

/** @typedef {{ question: string, youStart: boolean, steps: Step[] }} Record */

export class PlayView {
  /** @type {Outline | undefined} */
  outline;
  #outlet = new Outlet(byId("play-result"), (refusal) => this.#refused(refusal));
  /** @type {Turn[]} */
  #turns = [];
  /** @type {Record | undefined} */
  #record;
  /** Where the record is stored. */
  #key = "";
  /** @type {(() => void) | undefined} Asks again what has just been asked. */
  #retry;
  /** Whether the user has made a move that is not drawn yet. */
  #moving = false;
  #pause = 0;

  constructor() {
    const restart = () => this.#restart(input("play-text").value);
    onSubmit("play-form", restart);
    byId("play-first").addEventListener("change", restart);
    byId("play-another").addEventListener("click", () => {
      this.#record = undefined;
      void this.refresh(Math.floor(Math.random() * 2 ** 32));
    });
  }

  /**
   * Takes up the record of another game, or of this one with other fields, if there is one.
   * @param {string} game
   * @param {string} signature
   */
  reset(game, signature) {
    this.#key = `play ${signature}:${game}`;
    this.#record = JSON.parse(thisTab.recall(this.#key) ?? "null") ?? undefined;
    input("play-text").value = "";
    fill(this.#outlet.element);
    fill(byId("play-news"));
  }

  /** @param {string} question The next refresh starts a game from here. */
  choose(question) {
    this.#record = { question, youStart: input("play-first").value === "you", steps: [] };
  }

  /** Stops the engine's turn, which a change of rules or an undo has overtaken. */
  stop() {
    clearTimeout(this.#pause);
    this.#outlet.cancel();
    this.#moving = false;
    fill(byId("play-notice"));
  }

  /** Plays the record again as far as the rules allow. Without one, the server picks an opening with `seed`. */
  async refresh(seed = 0) {
    this.stop();
    this.#turns = [];
    this.#retry = () => void this.refresh(seed);
    if (!this.#record) {
      const question = await this.#outlet.ask("opening", { seed });
      if (question) this.#restart(question);
      return;
    }
    const { question, youStart, steps } = this.#record;
    input("play-text").value = question;
    input("play-first").value = youStart ? "you" : "engine";
    /** @type {Turn[]} */
    const turns = [];
    for (const step of [undefined, ...steps]) {
      const last = turns.at(-1)?.standing;
      if (step && last && !last.cut && !last.choices.some((choice) => isSame(choice, step.move))) {
        fill(
          byId("play-notice"),
          notice(`move ${turns.length} is no longer legal, so the game goes on from before it.`),
        );
        break;
      }
      const turn = await this.#turnAfter(turns.at(-1), step);
      if (!turn) return;
      turns.push(turn);
    }
    this.#turns = turns;
    this.#goOn();
  }

  /** @param {string} question */
  #restart(question) {
    this.choose(question);
    void this.refresh();
  }

  /** @param {HTMLElement} refusal The game stays as it was, unless it could not even be set up. */
  #refused(refusal) {
    this.#moving = false;
    if (!this.#turns.length) fill(this.#outlet.element);
    const retry = this.#retry;
    if (retry) refusal.append(" ", html("button", { click: retry }, "Try again"));
    fill(byId("play-notice"), refusal);
  }

  /** @param {Turn | undefined} turn Says where it stands, for the server. */
  #at(turn) {
    return { question: this.#record?.question ?? "", parts: turn?.after?.parts };
  }

  /**
   * @param {Turn | undefined} previous
   * @param {Step} [step] The opening has none.
   * @returns {Promise<Turn | undefined>}
   */
  async #turnAfter(previous, step) {
    const details = { ...this.#at(previous), parts: step?.move.parts, grundy: false, replies: false };
    const solution = await this.#outlet.ask("explain", details);
    if (!solution) return;
    if (!solution.standing) return void this.#refused(notice("this position has no opening to play from."));
    if (solution.notes.length) fill(byId("play-notice"), ...solution.notes.map(notice));
    const yours = previous ? !previous.yours : Boolean(this.#record?.youStart);
    return turnAfter(previous, solution.standing, yours, step);
  }

  /** @param {Step} step */
  async #make(step) {
    this.stop();
    this.#retry = () => void this.#make(step);
    this.#moving = Boolean(this.#turns.at(-1)?.yours);
    const turn = await this.#turnAfter(this.#turns.at(-1), step);
    if (!turn) return;
    this.#moving = false;
    this.#turns.push(turn);
    this.#goOn();
  }

  /** @param {string} typed */
  async #makeTyped(typed) {
    this.stop();
    this.#retry = undefined;
    const move = await this.#outlet.ask("move", { ...this.#at(this.#turns.at(-1)), typed });
    if (move) await this.#make({ move });
  }

  async #reply() {
    this.#retry = () => void this.#reply();
    const move = await this.#outlet.ask("reply", this.#at(this.#turns.at(-1)));
    if (move) await this.#make({ move });
  }

  /** Records and draws the turns, and lets the engine move if it is to. */
  #goOn() {
    if (this.#record) {
      this.#record.steps = this.#turns.flatMap(({ after, key, clicked }) =>
        after ? [{ move: after, key, clicked }] : [],
      );
      thisTab.remember(this.#key, JSON.stringify(this.#record));
    }
    this.#draw();
    const turn = this.#turns[this.#turns.length - 1];
    if (!turn.yours && !isOver(turn)) this.#pause = window.setTimeout(() => this.#reply(), PAUSE_MS);
  }

  /** The turn that an undo returns to. */
  #previous() {
    return this.#turns.slice(0, -1).findLastIndex((turn) => turn.yours);
  }

  #undo() {
    if (!this.#moving) this.#turns.length = this.#previous() + 1;
    this.stop();
    this.#goOn();
  }

  #draw(hint = false) {
    drawStage(this.#outlet.element, this.#turns, {
      hint,
      players: this.outline?.players ?? null,
      // While the turns are being played again, what is on screen is about to go.
      play: (step) => this.#turns.length > 0 && this.#make(step),
      playTyped: (typed) => this.#turns.length > 0 && this.#makeTyped(typed),
      showHint: () => this.#turns.length > 0 && this.#draw(true),
      undo: this.#previous() < 0 ? undefined : () => this.#turns.length > 0 && this.#undo(),
      restart: () => this.#restart(this.#record?.question ?? ""),
    });
  }
}
