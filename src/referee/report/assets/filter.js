// @ts-check
// Which games a filter lets through, the links that set one, and its menus.
/* global $, DATA, RESULTS, address, byName, el, fill, filter, isForfeit, menu, offer, winnerOf */
/* exported isListed, listLink, standingsList, drawFilter, FILTER_MENUS */

/**
 * Each menu's part of the filter, and the parts that lose their sense when it changes.
 * @type {Record<string, Filter>}
 */
const FILTER_MENUS = {
  engine: { version: "", among: "", games: "" },
  opponent: { games: "" },
  result: {},
};
/** The first two mean something only for one engine. */
const RESULT_CHOICES = [["won", "Won"], ["lost", "Lost"], ["drawn", "Drawn"], ["forfeit", "Forfeited"]];

/** @type {(list: Filter, text: unknown) => unknown} */
const listLink = (list, text) => (DATA.games.length > 0 ? el("a", { href: address(list) }, text) : text);

/**
 * Narrows a list to the games that the standings count, if the match can have others.
 * @type {(list: Filter) => Filter}
 */
function standingsList(list) {
  const hasOthers = RESULTS.state.keepsGames || RESULTS.references.length > 0;
  return hasOthers ? { ...list, among: "standings" } : list;
}

/** @type {(game: Game, seat: Seat | undefined) => boolean} */
function hasResult(game, seat) {
  const winner = winnerOf(game);
  switch (filter.result) {
    case "won": return winner !== undefined && game.seats[winner] === seat;
    case "lost": return winner !== undefined && game.seats[winner] !== seat;
    case "drawn": return winner === undefined;
    case "forfeit": return seat ? seat.hasForfeited : isForfeit(game.ending);
    default: return true;
  }
}

/** @param {Game} game */
function isListed(game) {
  const seats = Object.values(game.seats);
  const own = seats.find(({ name }) => name === filter.engine);
  const other = seats.find(({ name }) => name === filter.opponent);
  if (filter.engine && !own) return false;
  if (filter.opponent && !other) return false;
  if (filter.version && String(own?.version) !== filter.version) return false;
  if (filter.among === "standings" && (own?.isInRow === false || other?.isInRow === false)) return false;
  if (filter.among === "event" && game.isMark) return false;
  if (filter.opening && game.opening !== filter.opening) return false;
  if (filter.games) {
    const [first, last = first] = filter.games.split("-").map(Number);
    if (game.number < first || game.number > last) return false;
  }
  return hasResult(game, own);
}

/** The parts that only a link sets. Each is a button that takes it away. */
function filterChips() {
  const labels = {
    version: `Version ${filter.version}`,
    among: filter.among === "event" ? "Without references" : "Counted in the standings",
    games: `Games ${filter.games}`,
    opening: filter.opening,
  };
  const inUse = Object.entries(labels).filter(([key]) => filter[/** @type {keyof Filter} */ (key)]);
  return inUse.map(([key, label]) => el("button", { "data-key": key, title: "Take this filter away" }, `${label} ✕`));
}

function drawFilter() {
  if (filter.opponent === filter.engine) filter.opponent = "";
  const results = filter.engine ? RESULT_CHOICES : RESULT_CHOICES.slice(2);
  if (!results.some(([value]) => value === filter.result)) filter.result = "";
  // A link may name an engine that has not played yet.
  const known = new Set([filter.engine ?? "", filter.opponent ?? ""]);
  for (const { name } of [...RESULTS.standings, ...RESULTS.references]) known.add(name);
  const names = [...known].filter(Boolean).sort(byName);
  const opponents = names.filter((name) => name !== filter.engine);
  offer(menu("filter-engine"), [["", "Any engine"], ...names.map((name) => [name, name])], filter.engine);
  offer(menu("filter-opponent"), [["", "Any opponent"], ...opponents.map((name) => [name, `vs ${name}`])], filter.opponent);
  offer(menu("filter-result"), [["", "Any result"], ...results], filter.result);
  fill($("chips"), filterChips());
}
