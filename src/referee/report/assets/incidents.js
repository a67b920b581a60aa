// @ts-check
// The rulings, and the forfeits with their evidence.
/* global $, DATA, RESULTS, address, count, el, endingText, fill, findGame, named, note, paged, pagedTable, several */
/* exported RESULT_WORDS, forfeitCard, drawRulings, drawForfeits */

/**
 * @typedef {object} Forfeit
 * @property {number} game
 * @property {string} engine
 * @property {string} opponent
 * @property {string} termination
 * @property {number} moves
 * @property {{ detail: string, traffic?: string[], stderr?: string[] } | null} fault
 */

/** @type {Record<string, string>} */
const RESULT_WORDS = { p1win: "p1 won", p2win: "p2 won", draw: "drawn" };

/** @type {(title: string, lines?: string[]) => unknown} */
const evidence = (title, lines = []) => lines.length > 0 && [note(title), el("pre", { tabindex: 0 }, lines.join("\n"))];

/** @type {(forfeit: Forfeit, open: boolean) => unknown} */
function forfeitCard({ game, engine, opponent, termination, moves, fault }, open) {
  return el("details", { class: "forfeit", open, "data-key": game },
    el("summary", {}, endingText(termination), ` in game ${game}: `, el("b", {}, named(engine)), " ",
      fault ? el("bdi", {}, fault.detail) : "forfeited"),
    note("Against ", named(opponent), `, after ${several(moves, "move")}. `,
      findGame(game) && el("a", { href: address({}, game, moves) }, "Show the position")),
    evidence("The last lines sent to it (>) and heard from it (<)", fault?.traffic),
    evidence("The end of its standard error", fault?.stderr));
}

function drawRulings() {
  $("rulings").hidden = RESULTS.rulings.length === 0;
  /** @param {Ruling} ruling */
  const link = ({ game }) => (findGame(game) ? el("a", { href: address({}, game) }, `▸ ${game}`) : game);
  /** @type {Column<Ruling>[]} */
  const columns = [
    { heading: "Game", cell: link, kind: "text" },
    { heading: "p1", cell: ({ p1 }) => named(p1), kind: "text" },
    { heading: "p2", cell: ({ p2 }) => named(p2), kind: "text" },
    { heading: "As played", cell: ({ original }) => RESULT_WORDS[original], kind: "extra" },
    { heading: "Ruled", cell: ({ result }) => RESULT_WORDS[result] },
    { heading: "Why", cell: ({ why }) => el("bdi", {}, why), kind: "text wraps" },
  ];
  fill($("ruling-list"), pagedTable("rulings", columns, RESULTS.rulings, 10));
}

function drawForfeits() {
  /** @type {Forfeit[]} */
  const forfeits = DATA.figures.forfeits;
  const total = RESULTS.forfeitedGames;
  $("forfeits").hidden = forfeits.length === 0;
  fill($("forfeit-list"),
    paged("forfeits", forfeits, 5, (page) => page.map((forfeit, place) => forfeitCard(forfeit, place === 0))),
    total > forfeits.length &&
      note(`These are the first ${forfeits.length} of ${count(total)}. Every replay of a forfeit shows its own evidence.`));
}
