// @ts-check
// The page's address holds what the reader has chosen, so that a reload keeps it and a link sends it.
/* exported filter, choices, filterOf, gameOf, address, withChoices */

/** What each means is in `filter.js`. */
const FILTER_KEYS = /** @type {const} */ (["engine", "version", "opponent", "result", "among", "games", "opening"]);

/** @typedef {Partial<Record<typeof FILTER_KEYS[number], string>>} Filter */
/** @typedef {{ number: number, move: number, lap: number }} Moment */

/** @param {string} url */
const fieldsOf = (url) => new URLSearchParams(new URL(url, location.href).hash.slice(1));

/** @type {(url: string) => Filter} */
function filterOf(url) {
  const fields = fieldsOf(url);
  return Object.fromEntries(FILTER_KEYS.map((key) => [key, fields.get(key) ?? ""]));
}

/** @param {string} url */
function choicesOf(url) {
  const fields = fieldsOf(url);
  return { search: fields.get("search") ?? "", round: fields.get("round") ?? "" };
}

/** Which games are listed. A part that is empty lets every game through. */
const filter = filterOf(location.href);
/** The name that is sought, and the round that is shown in place of the latest. */
const choices = choicesOf(location.href);

/**
 * The game, move and lap that an address names, if it names a game.
 * @type {(url: string) => Moment | null}
 */
function gameOf(url) {
  const fields = fieldsOf(url);
  if (!fields.has("game")) return null;
  /** @param {string} key */
  const read = (key) => Math.max(parseInt(fields.get(key) ?? "", 10) || 0, 0);
  return { number: read("game"), move: read("move"), lap: read("lap") };
}

/**
 * The address of a list of games, and in it of a game, the end of one of its moves, or one lap.
 * @type {(list: Filter, game?: number, move?: number, lap?: number) => string}
 */
function address(list, game, move, lap) {
  const fields = new URLSearchParams();
  if (game !== undefined) fields.set("game", String(game));
  if (move) fields.set("move", String(move));
  if (lap) fields.set("lap", String(lap));
  for (const key of FILTER_KEYS) {
    if (list[key]) fields.set(key, list[key]);
  }
  return `#${fields}`;
}

/**
 * A link changes the games that are shown, and leaves the reader's other choices as they are.
 * @param {string} url
 */
function withChoices(url) {
  const fields = fieldsOf(url);
  for (const [key, value] of Object.entries(choices)) {
    if (value) fields.set(key, value);
  }
  return `#${fields}`;
}
