// The list of games, and the forfeits with their evidence.

/** `place` is where a game's replay is stored. */
const GAMES = DATA.games
  .map(([number, p1, p2, result, ending, score, moves, opening], place) =>
    ({ number, p1, p2, result, ending, score, moves, opening, place }))
  .sort((a, b) => a.number - b.number);
const findGame = (number) => GAMES.find((game) => game.number === number);
const winnerOf = (game) => ({ p1win: "p1", p2win: "p2" })[game.result];
const endingText = (ending) =>
  isForfeit(ending) ? el("span", { class: "alarm" }, `⚠ ${ENDINGS[ending]}`) : ENDINGS[ending];

/** The label and the test of each choice in the list's first filter. */
const GAME_KINDS = [
  ["All games", () => true],
  ["Forfeits", (game) => isForfeit(game.ending)],
  ["Draws", (game) => !winnerOf(game)],
  ...SUMMARY.standings.flatMap(({ name }) => [
    [`Won by ${name}`, (game) => winnerOf(game) && game[winnerOf(game)] === name],
    [`Lost by ${name}`, (game) => winnerOf(game) && game[winnerOf(game)] !== name && [game.p1, game.p2].includes(name)],
  ]),
];
const gameKind = el("select", { "aria-label": "Which games", onchange: () => listGames() },
  options(GAME_KINDS.map(([label]) => label)));
const gameList = el("div", {});
let listedOpening = null;

function listGames(opening = listedOpening) {
  listedOpening = opening;
  const [, wanted] = GAME_KINDS[gameKind.value];
  const games = GAMES.filter((game) => wanted(game) && (opening === null || game.opening === opening));
  const seat = (player) => (game) =>
    winnerOf(game) === player ? el("b", {}, named(game[player]), " ✓") : named(game[player]);
  const columns = [
    ["Game", (game) => el("a", { href: address(game.number), title: "Replay" }, `▸ ${game.number}`), "text"],
    ["p1", seat("p1"), "text"],
    ["p2", seat("p2"), "text"],
    ["Beans", (game) => game.score.join("–")],
    ["Moves", (game) => game.moves, "extra"],
    ["Opening", (game) => DATA.figures.openings[game.opening]?.name, "extra"],
    ["Ending", (game) => endingText(game.ending), "wraps"],
  ];
  fill(gameList, games.length > 0 ? paged(games, 10, (page) => scrolling(table(columns, page))) : note("No game here fits."));
  const clear = opening !== null && el("button", { title: "Show every opening", onclick: () => listGames(null) },
    `${DATA.figures.openings[opening].name} ✕`);
  fill($("filters"), clear, gameKind);
}

function drawGames() {
  $("games").append(gameList, note("Beans are those held when play ended, which a proof or a forfeit overrules."));
  listGames();
}

function forfeitCard({ game, engine, opponent, termination, moves, fault }, open) {
  const lines = (title, all = []) => all.length > 0 && [note(title), el("pre", { tabindex: 0 }, all.join("\n"))];
  return el("details", { class: "forfeit", open },
    el("summary", {}, endingText(termination), ` in game ${game}: `, el("b", {}, named(engine)), " ",
      fault ? el("bdi", {}, fault.detail) : "forfeited"),
    note("Against ", named(opponent), `, after ${several(moves, "move")}. `,
      findGame(game) && el("a", { href: address(game, moves) }, "Show the position")),
    lines("The last lines sent to it (>) and heard from it (<)", fault?.traffic),
    lines("The end of its standard error", fault?.stderr));
}

function drawForfeits() {
  const { forfeits } = DATA.figures;
  const total = sum(SUMMARY.standings.map((row) => row.forfeits));
  $("forfeits").hidden = forfeits.length === 0;
  build($("forfeits"), {}, [
    paged(forfeits, 5, (page) => page.map((forfeit, place) => forfeitCard(forfeit, place === 0))),
    total > forfeits.length &&
      note(`These are the first ${forfeits.length} of ${count(total)}. Every replay of a forfeit shows its own evidence.`),
  ]);
}
