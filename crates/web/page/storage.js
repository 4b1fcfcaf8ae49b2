// What survives a reload. A browser may refuse storage, and the page then works without it.

const PREFIX = "lastmove:";

/** One of the browser's two stores: that of all tabs, or this tab's own. */
class Store {
  /** @param {() => Storage} open It throws where storage is refused. */
  constructor(open) {
    this.open = open;
  }

  /** @param {string} key */
  recall(key) {
    try {
      return this.open().getItem(PREFIX + key);
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {string | null} value Null forgets the key.
   * @returns {boolean} Whether it was stored.
   */
  remember(key, value) {
    try {
      if (value === null) this.open().removeItem(PREFIX + key);
      else this.open().setItem(PREFIX + key, value);
      return true;
    } catch {
      return false;
    }
  }

  /** @param {string} game The kinds of thing that are stored for it, each under its kind, a colon and the game. */
  kindsFor(game) {
    const kinds = this.keysAfter("").map((key) => key.split(":")[0]);
    return [...new Set(kinds)].filter((kind) => this.recall(`${kind}:${game}`) !== null);
  }

  /** @param {string} start Returns the rest of each key that begins so. */
  keysAfter(start) {
    try {
      const keys = Object.keys(this.open()).filter((key) => key.startsWith(PREFIX + start));
      return keys.map((key) => key.slice((PREFIX + start).length));
    } catch {
      return [];
    }
  }
}

export const shared = new Store(() => localStorage);
export const thisTab = new Store(() => sessionStorage);
