// The list of games, and the forfeits with their evidence.

/** Every game that has a replay, by number. */
let games = [];
/** @type {{ number: number }[]} Those of them that the filter lets through. */
let listed = [];
const findGame = (number) => games.find((game) => game.number === number);
const winnerOf = (game) => ({ p1win: "p1", p2win: "p2" })[game.result];
const endingText = (ending) =>
  isForfeit(ending) ? el("span", { class: "alarm" }, `⚠ ${ENDINGS[ending] ?? ending}`) : ENDINGS[ending];

const rulingOn = (game) => SUMMARY.rulings?.find((ruling) => ruling.game === game.number);
const RESULT_WORDS = { p1win: "p1 won", p2win: "p2 won", draw: "drawn" };

/** The filter's results: a label, a test, and whether they mean anything only for one engine. */
const RESULTS = new Map([
  ["", ["Any result", () => true]],
  ["won", ["Won", (game) => game[winnerOf(game)] === filter.engine, true]],
  ["lost", ["Lost", (game) => winnerOf(game) && game[winnerOf(game)] !== filter.engine, true]],
  ["drawn", ["Drawn", (game) => !winnerOf(game)]],
  ["forfeit", ["Forfeits", (game) => isForfeit(game.ending)]],
]);

function drawFilter() {
  // A link may name an engine that has not played yet.
  const known = [...SUMMARY.standings.map(({ name }) => name), filter.engine, filter.opponent];
  const names = [...new Set(known)].filter(Boolean).sort(byName);
  if (filter.opponent === filter.engine) filter.opponent = "";
  const results = [...RESULTS].filter(([, [, , needsEngine]]) => filter.engine || !needsEngine);
  if (!results.some(([value]) => value === filter.result)) filter.result = "";
  const opponents = names.filter((name) => name !== filter.engine).map((name) => [name, `vs ${name}`]);
  offer($("filter-engine"), [["", "Any engine"], ...names.map((name) => [name, name])], filter.engine);
  offer($("filter-opponent"), [["", "Any opponent"], ...opponents], filter.opponent);
  offer($("filter-result"), results.map(([value, [label]]) => [value, label]), filter.result);
  $("filter-opening").hidden = !filter.opening;
  fill($("filter-opening"), `${filter.opening} ✕`);
}

function listGames() {
  drawFilter();
  const [, hasResult] = RESULTS.get(filter.result);
  const plays = (game, name) => !name || game.p1 === name || game.p2 === name;
  listed = games.filter((game) => plays(game, filter.engine) && plays(game, filter.opponent) &&
    hasResult(game) && (!filter.opening || game.opening === filter.opening));
  const seat = (player) => (game) =>
    el("div", { class: "entrant" }, winnerOf(game) === player ? [el("b", {}, named(game[player])), "✓"] : named(game[player]));
  const link = ({ number }) => el("a", { href: address(filter, number), title: "Replay", id: `game-${number}` }, `▸ ${number}`);
  const columns = [
    ["Game", link, "text"],
    ["p1", seat("p1"), "text"],
    ["p2", seat("p2"), "text"],
    ["Beans", (game) => game.score.join("–")],
    ["Moves", (game) => game.moves, "extra"],
    ["Opening", (game) => game.opening, "extra"],
    ["Ending", (game) => [endingText(game.ending), rulingOn(game) && el("small", {}, "overruled")]],
  ];
  fill($("game-list"),
    listed.length > 0 ? paged("games", listed, 10, (page) => scrolling(table(columns, page))) : note("No game here fits."));
}

function drawGames() {
  // `place` is where a game's replay is stored.
  games = DATA.games
    .map(([number, p1, p2, result, ending, score, moves, opening], place) =>
      ({ number, p1, p2, result, ending, score, moves, opening: DATA.figures.openings[opening]?.name, place }))
    .sort((a, b) => a.number - b.number);
  listGames();
}

function forfeitCard({ game, engine, opponent, termination, moves, fault }, open) {
  const lines = (title, all = []) => all.length > 0 && [note(title), el("pre", { tabindex: 0 }, all.join("\n"))];
  return el("details", { class: "forfeit", open, "data-key": game },
    el("summary", {}, endingText(termination), ` in game ${game}: `, el("b", {}, named(engine)), " ",
      fault ? el("bdi", {}, fault.detail) : "forfeited"),
    note("Against ", named(opponent), `, after ${several(moves, "move")}. `,
      findGame(game) && el("a", { href: address({}, game, moves) }, "Show the position")),
    lines("The last lines sent to it (>) and heard from it (<)", fault?.traffic),
    lines("The end of its standard error", fault?.stderr));
}

function drawRulings() {
  const rulings = SUMMARY.rulings ?? [];
  $("rulings").hidden = rulings.length === 0;
  const columns = [
    ["Game", ({ game }) => (findGame(game) ? el("a", { href: address({}, game) }, `▸ ${game}`) : game), "text"],
    ["p1", ({ p1 }) => named(p1), "text"],
    ["p2", ({ p2 }) => named(p2), "text"],
    ["As played", ({ original }) => RESULT_WORDS[original]],
    ["Ruled", ({ result }) => RESULT_WORDS[result]],
    ["Why", ({ why }) => el("bdi", {}, why), "text wraps"],
  ];
  fill($("ruling-list"), paged("rulings", rulings, 10, (page) => scrolling(table(columns, page))));
}

function drawForfeits() {
  const { forfeits } = DATA.figures;
  const total = SUMMARY.forfeits;
  $("forfeits").hidden = forfeits.length === 0;
  fill($("forfeit-list"), [
    paged("forfeits", forfeits, 5, (page) => page.map((forfeit, place) => forfeitCard(forfeit, place === 0))),
    total > forfeits.length &&
      note(`These are the first ${forfeits.length} of ${count(total)}. Every replay of a forfeit shows its own evidence.`),
  ]);
}
