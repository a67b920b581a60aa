// @ts-check
// The page's address holds the filter and the game, so that a reload keeps them and a link sends them.
/* exported filter, filterOf, address, gameOf */

const FILTER_KEYS = /** @type {const} */ (["engine", "opponent", "result", "opening"]);

/** @typedef {Partial<Record<typeof FILTER_KEYS[number], string>>} Filter */

/** @param {string} url */
const fieldsOf = (url) => new URLSearchParams(new URL(url).hash.slice(1));

/** @type {(url: string) => Filter} */
function filterOf(url) {
  const fields = fieldsOf(url);
  return Object.fromEntries(FILTER_KEYS.map((key) => [key, fields.get(key) ?? ""]));
}

/** Which games are listed. A part that is empty lets every game through. */
const filter = filterOf(location.href);

/**
 * The game, move and lap that an address names, if it names a game.
 * @type {(url: string) => number[] | null}
 */
function gameOf(url) {
  const fields = fieldsOf(url);
  const numbers = ["game", "move", "lap"].map((key) => Math.max(parseInt(fields.get(key) ?? "", 10) || 0, 0));
  return fields.has("game") ? numbers : null;
}

/**
 * The address of a list of games, and in it of a game, the end of one of its moves, or one lap.
 * @type {(list: Filter, game?: number, move?: number, lap?: number) => string}
 */
function address(list, game, move, lap) {
  const parts = [["game", game?.toString()], ["move", move], ["lap", lap], ...FILTER_KEYS.map((key) => [key, list[key]])];
  return `#${new URLSearchParams(parts.filter(([, value]) => value).map((part) => part.map(String)))}`;
}
