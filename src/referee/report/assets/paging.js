// @ts-check
// Long lists, a page at a time, so that they cost no more to draw than short ones.
/* global count, el, fill, scrolling, setEnabled, table */
/* exported firstShown, paged, pagedTable */

/**
 * The first item that each list shows, by the list's name.
 * @type {Map<string, number>}
 */
const firstShown = new Map();

/** @type {<Item>(name: string, items: Item[], size: number, draw: (page: Item[]) => unknown) => unknown} */
function paged(name, items, size, draw) {
  const content = el("div", { class: "page" });
  const range = el("span", { class: "quiet", role: "status" });
  const back = el("button", { onclick: () => turn(-1) }, "Previous");
  const on = el("button", { onclick: () => turn(1) }, "Next");
  let first = 0;

  /** @param {number} item */
  function showPageOf(item) {
    const nearest = Math.max(Math.min(item, items.length - 1), 0);
    first = nearest - (nearest % size);
    const end = Math.min(first + size, items.length);
    firstShown.set(name, first);
    fill(content, draw(items.slice(first, end)));
    fill(range, `${count(first + 1)}–${count(end)} of ${count(items.length)}`);
    setEnabled(back, first > 0);
    setEnabled(on, end < items.length);
  }

  /** @param {number} pages */
  function turn(pages) {
    const before = first;
    showPageOf(first + pages * size);
    // The buttons are at the foot of the list, and the reader goes on from its head.
    if (first !== before && content.getBoundingClientRect().top < 0) content.scrollIntoView();
  }

  showPageOf(firstShown.get(name) ?? 0);
  return [content, items.length > size && el("div", { class: "pager" }, range, back, on)];
}

/** @type {<Item>(name: string, columns: (Column<Item> | false)[], items: Item[], size: number) => unknown} */
const pagedTable = (name, columns, items, size) => paged(name, items, size, (page) => scrolling(table(columns, page)));
