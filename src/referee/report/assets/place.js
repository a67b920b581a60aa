// @ts-check
// The reader's place: where the page is scrolled, what has the focus, and what is unfolded.
/* exported goTo, presentPlace, returnTo, holdFocus */

/**
 * It names elements and holds none, so that it outlasts a redrawing, and the browser's history can store it.
 * @typedef {object} Place
 * @property {{ id: string, top: number } | null} reading The section that is being read, unless the page is at its top.
 * @property {number} scrolled How far down the page is, for when no section is being read.
 * @property {string | null} focus
 * @property {[name: string, isOpen: boolean][]} folds
 * @property {[name: string, left: number, top: number][]} scrolls
 */

/** @param {HTMLElement} section */
function focusOn(section) {
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
}

/**
 * Shows a section, and moves the keyboard there unless it is there already.
 * @param {HTMLElement} section
 */
function goTo(section) {
  section.scrollIntoView();
  if (!section.contains(document.activeElement)) focusOn(section);
}

/** Each element that a reader can act on, by a name that its successor will have too. */
function controls() {
  /** @type {Map<string, HTMLElement>} */
  const found = new Map();
  /** @type {NodeListOf<HTMLElement>} */
  const all = document.querySelectorAll("a, button, input, select, section, details, summary, pre, .scrolls");
  for (const node of all) {
    const holder = node.closest("[data-key]")?.getAttribute("data-key");
    let name = [node.closest("[id]")?.id, holder, node.tagName, node.getAttribute("href")].join();
    while (found.has(name)) name += "+";
    found.set(name, node);
  }
  return found;
}

/** The one with the focus if that is in sight, or else the first in sight. */
function sectionBeingRead() {
  if (scrollY === 0) return null;
  for (const section of [document.activeElement?.closest("section"), ...document.querySelectorAll("section")]) {
    if (!section) continue;
    const { top, bottom } = section.getBoundingClientRect();
    if (top < innerHeight && bottom > innerHeight / 8) return { id: section.id, top };
  }
  return null;
}

function presentPlace() {
  /** @type {Place} */
  const place = { reading: sectionBeingRead(), scrolled: scrollY, focus: null, folds: [], scrolls: [] };
  for (const [name, node] of controls()) {
    if (node === document.activeElement) place.focus = name;
    if (node.matches("details")) place.folds.push([name, node.hasAttribute("open")]);
    if (node.matches("pre, .scrolls")) place.scrolls.push([name, node.scrollLeft, node.scrollTop]);
  }
  return place;
}

/** @param {Place} place */
function returnTo({ reading, scrolled, focus, folds, scrolls }) {
  const nodes = controls();
  for (const [name, isOpen] of folds) nodes.get(name)?.toggleAttribute("open", isOpen);
  for (const [name, left, top] of scrolls) nodes.get(name)?.scrollTo(left, top);
  const focused = nodes.get(focus ?? "");
  if (focused?.matches("section")) focusOn(focused);
  else focused?.focus({ preventScroll: true });
  const section = reading && document.getElementById(reading.id);
  if (reading && section) scrollBy(0, section.getBoundingClientRect().top - reading.top);
  else scrollTo(0, scrolled);
}

/** From now on, when what has the focus is removed or hidden, the nearest part of the page around it takes over. */
function holdFocus() {
  /** @type {HTMLElement[]} What had the focus last, and then each element around it. */
  let path = [];
  /** @param {HTMLElement} node */
  const isShown = (node) => node.isConnected && !node.closest("[hidden]");
  addEventListener("focusin", (event) => {
    path = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
  const observer = new MutationObserver(() => {
    if (path.length === 0 || isShown(path[0])) return;
    const heir = path.find((node) => isShown(node) && node.matches("section, header, main"));
    if (heir) focusOn(heir);
  });
  observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden"] });
}
