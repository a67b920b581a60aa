// @ts-check
// The search for an entrant, which heeds neither case nor accents.
/* global choices */
/* exported isSearching, found */

/** It also takes ø for o and ł for l, whose strokes are no separate marks. */
const LETTERS = new Intl.Collator("en", { sensitivity: "base" });
/** How well a name fits. Less is better. */
const FIT = { exact: 0, whole: 1, start: 2, part: 3, none: Infinity };

const isSearching = () => choices.search.trim() !== "";
/** @param {string} text */
const withoutAccents = (text) => text.normalize("NFKD").replace(/\p{Mn}/gu, "");

/** @param {string} name */
function fitOf(name) {
  const typed = choices.search.trim();
  if (name === typed) return FIT.exact;
  const sought = withoutAccents(typed);
  const letters = withoutAccents(name);
  if (LETTERS.compare(letters, sought) === 0) return FIT.whole;
  for (let start = 0; start + sought.length <= letters.length; start++) {
    const part = letters.slice(start, start + sought.length);
    if (LETTERS.compare(part, sought) === 0) return start === 0 ? FIT.start : FIT.part;
  }
  return FIT.none;
}

/**
 * The items that have a name that fits, the best fits first. Without a search, they are all found.
 * @type {<Item>(items: Item[], namesOf: (item: Item) => string[]) => Item[]}
 */
function found(items, namesOf) {
  if (!isSearching()) return items;
  const judged = items.map((item) => ({ item, fit: Math.min(...namesOf(item).map(fitOf)) }));
  const fitting = judged.filter(({ fit }) => fit !== FIT.none);
  fitting.sort((a, b) => a.fit - b.fit);
  return fitting.map(({ item }) => item);
}
