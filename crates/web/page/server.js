/** @import { Answers, Questions, Refusal } from "./messages.js" */
import { fill, notice } from "./dom.js";

/** The rules that every question is about. Changing them cancels all questions still open. */
let rules = { source: "", misere: false, cancel: new AbortController() };

/** @type {(refusal: Refusal) => void} */
let showFault = () => {};

/**
 * @param {string} source
 * @param {boolean} misere
 */
export function setRules(source, misere) {
  rules.cancel.abort();
  rules = { source, misere, cancel: new AbortController() };
}

/** @param {(refusal: Refusal) => void} listener Hears of each fault in the rules, whichever question met it. */
export function onFault(listener) {
  showFault = listener;
}

/** A part of the page that shows the answer to one question at a time. */
export class Outlet {
  #cancel = new AbortController();

  /**
   * @param {HTMLElement} element
   * @param {(refusal: HTMLElement) => void} [onRefusal] By default a refusal takes the place of the last answer.
   */
  constructor(element, onRefusal = (refusal) => void fill(element, refusal)) {
    this.element = element;
    this.onRefusal = onRefusal;
  }

  /** Closes the open question's connection, which stops the server's work on it. */
  cancel() {
    this.#cancel.abort();
    this.element.ariaBusy = null;
  }

  /**
   * Asks in place of the previous question. There is no answer if this one is cancelled, or if it is refused, which
   * the outlet then shows.
   *
   * @template {keyof Answers} K
   * @param {K} topic
   * @param {Questions[K]} details
   * @returns {Promise<Answers[K] | undefined>}
   */
  async ask(topic, details) {
    this.cancel();
    const own = (this.#cancel = new AbortController());
    const signal = AbortSignal.any([own.signal, rules.cancel.signal]);
    this.element.ariaBusy = "true";
    try {
      const body = JSON.stringify({ source: rules.source, misere: rules.misere, ...details });
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(`api/${topic}`, { method: "POST", headers, body, signal });
      const answer = await response.json();
      signal.throwIfAborted();
      if (response.ok) return answer;
      this.#refuse(answer);
    } catch {
      if (!signal.aborted) this.#refuse({ message: "there is no answer: is lastmove serve running?", fault: null });
    } finally {
      if (own === this.#cancel) this.element.ariaBusy = null;
    }
  }

  /** @param {Refusal} refusal */
  #refuse(refusal) {
    this.onRefusal(notice(refusal.fault ? `the rules failed: ${refusal.message}` : refusal.message));
    if (refusal.fault) showFault(refusal);
  }
}
