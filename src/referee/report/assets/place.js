// @ts-check
// The reader's place: where the page is scrolled, what has the focus, and what is unfolded.
/* exported goTo, keepingPlace */

/**
 * Shows a section, and moves the keyboard there unless it is there already.
 * @param {HTMLElement} section
 */
function goTo(section) {
  section.tabIndex = -1;
  section.scrollIntoView();
  if (!section.contains(document.activeElement)) section.focus({ preventScroll: true });
}

/** Each element that a reader can act on, by a name that its successor will have too. */
function controls() {
  /** @type {Map<string, HTMLElement>} */
  const found = new Map();
  const all = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("a, button, details, summary, pre, .scrolls"));
  for (const node of all) {
    const holder = node.closest("[data-key]")?.getAttribute("data-key");
    let name = [node.closest("[id]")?.id, holder, node.tagName, node.getAttribute("href")].join();
    while (found.has(name)) name += "+";
    found.set(name, node);
  }
  return found;
}

/** @param {() => void} redraw */
function keepingPlace(redraw) {
  const focused = document.activeElement;
  const focusedSection = focused?.closest("section");
  const states = [...controls()].map(([name, node]) =>
    ({ name, node, open: node.hasAttribute("open"), left: node.scrollLeft, top: node.scrollTop }));
  // The section that is being read stays still: the one with the focus, or else the first in sight.
  const reading = [focusedSection, ...document.querySelectorAll("section")].find((section) => {
    const box = section?.getBoundingClientRect();
    return box && scrollY > 0 && box.top < innerHeight && box.bottom > innerHeight / 8;
  });
  const before = reading?.getBoundingClientRect().top ?? 0;

  redraw();

  const successors = controls();
  for (const { name, node, open, left, top } of states) {
    const successor = successors.get(name);
    if (!successor || successor === node) continue;
    successor.toggleAttribute("open", open);
    successor.scrollTo(left, top);
    if (node === focused) successor.focus({ preventScroll: true });
  }
  if (focusedSection && document.activeElement === document.body) {
    focusedSection.tabIndex = -1;
    focusedSection.focus({ preventScroll: true });
  }
  if (reading) scrollBy(0, reading.getBoundingClientRect().top - before);
}
