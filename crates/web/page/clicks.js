// Moves made by clicking the cells or nodes that they change.
//
// A click plays the least move that changes the spot: in Chomp, the bite that starts there. Where no move is the least,
// as among the dominoes over one square, the click marks the spot and a second one decides.

/** @import { Attributes } from "./dom.js" */
/** @import { Option } from "./sheets.js" */

/** @typedef {{ option: Option, spots: Set<string> }} Reach A move, and the names of the spots that it changes. */

/** @param {Reach[]} reaches The one whose spots lie within those of every other, if there is just one. */
function least(reaches) {
  const [first, ...others] = reaches.toSorted((a, b) => a.spots.size - b.spots.size);
  const within = (/** @type {Reach} */ { spots }) => spots.size > first.spots.size && first.spots.isSubsetOf(spots);
  return first && others.every(within) ? first : undefined;
}

/** @type {(reaches: Reach[], name: string) => Reach[]} */
const changing = (reaches, name) => reaches.filter(({ spots }) => spots.has(name));

/**
 * Makes buttons of the elements of `picture` that have a `data-spot`.
 * @param {Element} picture
 * @param {Reach[]} reaches
 * @param {(option: Option) => Attributes} control
 * @returns The moves that one or two clicks play.
 */
export function makeClickable(picture, reaches, control) {
  const elements = new Map(
    [...picture.querySelectorAll("[data-spot]")].map((element) => [element.getAttribute("data-spot") ?? "", element]),
  );
  /** @type {Set<Option>} */
  const reached = new Set();
  for (const name of elements.keys()) {
    const open = changing(reaches, name);
    const seconds = least(open) ? [name] : new Set(open.flatMap(({ spots }) => [...spots]));
    for (const second of seconds) {
      const chosen = least(changing(open, second));
      if (chosen) reached.add(chosen.option);
    }
  }

  /** @type {string | undefined} The first of two clicks. */
  let marked;
  const openAt = (/** @type {string} */ name) => changing(marked ? changing(reaches, marked) : reaches, name);
  const light = (/** @type {Set<string> | undefined} */ spots) => {
    for (const [name, element] of elements) element.classList.toggle("lit", spots?.has(name) ?? false);
  };
  // The spots of several moves would run together, so a hint shows one.
  const hinted = reaches.find(({ option }) => reached.has(option) && control(option)["data-hint"]);
  const ring = () => {
    for (const [name, element] of elements) {
      const [open, chosen] = [openAt(name), least(openAt(name))];
      element.classList.toggle("marked", name === marked);
      element.classList.toggle("open", open.length > 0);
      element.toggleAttribute(
        "data-hint",
        (chosen ? [chosen] : open).some((reach) => reach === hinted),
      );
    }
  };
  for (const [name, element] of elements) {
    if (!changing(reaches, name).some(({ option }) => reached.has(option))) continue;
    Object.assign(element, { role: "button", tabIndex: 0, ariaLabel: name });
    for (const event of ["pointerenter", "focus"])
      element.addEventListener(event, () => light(least(openAt(name))?.spots));
    for (const event of ["pointerleave", "blur"]) element.addEventListener(event, () => light(undefined));
    element.addEventListener("click", (event) => {
      // A spot that no move shares with the marked one starts afresh.
      if (!openAt(name).length) marked = undefined;
      const chosen = least(openAt(name));
      const play = chosen && control(chosen.option).click;
      if (typeof play === "function") return play(event);
      marked = marked === name ? undefined : name;
      ring();
    });
  }
  ring();
  return reached;
}
