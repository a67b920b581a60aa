// @ts-check
// The list of games.
/* global $, DATA, ENDINGS, RESULTS, address, drawFilter, el, fill, filter, isForfeit, isListed, named, note, pagedTable, several */
/* exported games, listed, findGame, winnerOf, endingText, rulingOn, seatName, listGames, drawGames */

/** @typedef {"p1" | "p2"} Player */
/**
 * @typedef {object} Seat
 * @property {string} name
 * @property {number} version
 * @property {boolean} isInRow The entrant's row of the standings counts the game.
 * @property {boolean} hasForfeited
 */
/**
 * @typedef {object} Game
 * @property {number} number
 * @property {Record<Player, Seat>} seats
 * @property {string} result
 * @property {string} ending
 * @property {number[]} score
 * @property {number} length
 * @property {string | undefined} opening
 * @property {boolean} isMark It is against a reference.
 * @property {number} place Where its replay is stored.
 */

const GAMES_A_PAGE = 10;
/** @type {Record<string, Player | undefined>} */
const WINNERS = { p1win: "p1", p2win: "p2" };

/** @type {Game[]} Every game that has a replay, by number. */
let games = [];
/** @type {Game[]} Those of them that the filter lets through. */
let listed = [];
/** @type {Set<string>} The entrants whose games are of more than one version. */
let versioned = new Set();

/** @param {number | null} number */
const findGame = (number) => games.find((game) => game.number === number);
/** @param {{ result: string }} game */
const winnerOf = (game) => WINNERS[game.result];
/** @param {number | null} number */
const rulingOn = (number) => RESULTS.rulings.find((ruling) => ruling.game === number);

/** @param {string} ending */
function endingText(ending) {
  const words = ENDINGS[ending] ?? ending;
  return isForfeit(ending) ? el("span", { class: "alarm" }, `⚠ ${words}`) : words;
}

/** @param {Seat} seat */
const seatName = ({ name, version }) => [named(name), versioned.has(name) && el("span", { class: "version" }, ` v${version}`)];

/** @type {(player: Player) => Column<Game>} */
function playerColumn(player) {
  /** @param {Game} game */
  function cell(game) {
    const hasWon = winnerOf(game) === player;
    return el("div", { class: hasWon ? "entrant won" : "entrant" }, seatName(game.seats[player]), hasWon && "✓");
  }
  return { heading: player, cell, kind: "text" };
}

function listGames() {
  drawFilter();
  listed = games.filter(isListed);
  /** @param {Game} game */
  const link = ({ number }) => el("a", { href: address(filter, number), title: "Replay", id: `game-${number}` }, `▸ ${number}`);
  /** @type {Column<Game>[]} */
  const columns = [
    { heading: "Game", cell: link, kind: "text" },
    playerColumn("p1"),
    playerColumn("p2"),
    { heading: "Beans", cell: (game) => game.score.join("–") },
    { heading: "Moves", cell: (game) => game.length, kind: "extra" },
    { heading: "Opening", cell: (game) => game.opening, kind: "extra" },
    { heading: "Ending", cell: (game) => [endingText(game.ending), rulingOn(game.number) && el("small", {}, "overruled")] },
  ];
  const isPart = games.length < RESULTS.games;
  fill($("game-count"), several(listed.length, "game"), isPart && ", among those that this page has");
  fill($("game-list"), listed.length > 0 ? pagedTable("games", columns, listed, GAMES_A_PAGE) : note("No game here fits."));
}

/** @type {(stored: any[]) => Seat} */
const seatOf = ([name, version, isInRow, hasForfeited]) =>
  ({ name, version, isInRow: Boolean(isInRow), hasForfeited: Boolean(hasForfeited) });

/** @type {(stored: any[], place: number) => Game} */
function gameFrom([number, [p1, p2], result, ending, score, length, opening, isMark], place) {
  return {
    number, result, ending, score, length, place,
    seats: { p1: seatOf(p1), p2: seatOf(p2) },
    opening: DATA.figures.openings[opening]?.name,
    isMark: Boolean(isMark),
  };
}

function drawGames() {
  games = DATA.games.map(gameFrom);
  games.sort((a, b) => a.number - b.number);
  versioned = new Set(RESULTS.standings.filter((row) => row.versions.length > 1).map((row) => row.name));
  listGames();
}
