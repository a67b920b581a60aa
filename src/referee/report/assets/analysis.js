// @ts-check
// What `gobeta analyse` adds to the page: where the points went, each game's score, and its mistakes.
/* global $, CENTRES, Chart, DATA, RADIUS, RESULTS, address, count, el, fill, moved, moverOf, named, note */
/* global rangeOf, scrolling, seatName, showMove, showOnBoard, svg, table */
/* exported drawAnalysis, drawScores, drawAdvice, mistakeAt, firstExample */

// These are made by `MatchReview::for_page`.
/** @typedef {{ game: number, move: number }} Example The position after so many moves. */
/** @typedef {{ words: string, points: string, beans: string, mistakes: number, opponents: string, worst: Example | null }} Share */
/** @typedef {{ number: number, hole: number, best: number, beans: string, exact: boolean, kind: string }} Mistake */
/** @typedef {Mistake & { game: number, points: string }} Costly */
/** @typedef {{ name: string, kinds: Share[], phases: Share[], clock: string, costliest: Costly[] }} Losses */
/** @typedef {{ scores: number[], mistakes: Mistake[] }} Review */
/** @typedef {{ engines: Losses[], legend: string, games: Record<number, Review | undefined> }} Analysis */

/** @typedef {Game & { moves: number[], turns: string[] }} Played */

/** @type {Analysis | undefined} */
const ANALYSIS = DATA.analysis;
const scoreChart = new Chart($("score-chart"), 160);

/** @param {boolean} exact */
const basisText = (exact) => (exact ? "proved" : "estimate");

/** @type {(game: Game, number: number) => Mistake | undefined} */
const mistakeAt = (game, number) => ANALYSIS?.games[game.number]?.mistakes.find((mistake) => mistake.number === number);

/**
 * Where the page opens: before the first engine's costliest move, or else in the first game that was analysed.
 * @returns {Example | null}
 */
function firstExample() {
  if (!ANALYSIS) return null;
  const costliest = ANALYSIS.engines[0]?.costliest[0];
  if (costliest) return { game: costliest.game, move: costliest.number - 1 };
  const [first] = Object.keys(ANALYSIS.games);
  return first ? { game: Number(first), move: 0 } : null;
}

/**
 * It lists that engine's games too. An old version's name is no entrant's, and so lists all.
 * @type {(name: string, example: Example, text: string) => unknown}
 */
function exampleLink(name, { game, move }, text) {
  const engine = RESULTS.standings.find((row) => row.name === name)?.name;
  return el("a", { href: address({ engine }, game, move) }, text);
}

/** @type {(engine: string, heading: string, shares: Share[]) => unknown} */
function sharesTable(engine, heading, shares) {
  /** @type {Column<Share>[]} */
  const columns = [
    { heading, cell: ({ words, worst }) => (worst ? exampleLink(engine, worst, words) : words), kind: "text wraps" },
    { heading: "Points", cell: ({ points }) => points },
    { heading: "Beans", cell: ({ beans }) => beans, kind: "extra" },
    { heading: "Mistakes", cell: ({ mistakes }) => count(mistakes), kind: "extra" },
    { heading: "Opponents", cell: ({ opponents }) => opponents },
  ];
  return scrolling(table(columns, shares));
}

/** @type {(engine: string, moves: Costly[]) => unknown} */
function costliestTable(engine, moves) {
  /** @param {Costly} move */
  const where = ({ game, number, kind }) =>
    [exampleLink(engine, { game, move: number - 1 }, `▸ Game ${game}, move ${number}`), el("small", {}, kind)];
  /** @type {Column<Costly>[]} */
  const columns = [
    { heading: "Costliest moves", cell: where, kind: "text wraps" },
    { heading: "Hole", cell: ({ hole }) => hole, kind: "extra" },
    { heading: "Better", cell: ({ best }) => best, kind: "extra" },
    { heading: "Points", cell: ({ points }) => points },
    { heading: "Beans", cell: ({ beans, exact }) => [beans, el("small", {}, basisText(exact))] },
  ];
  return el("div", { class: "scrolls costliest" }, table(columns, moves));
}

/** @type {(losses: Losses, place: number) => unknown} */
function lossesCard({ name, kinds, phases, clock, costliest }, place) {
  return el("details", { open: place === 0 },
    el("summary", {}, el("b", {}, named(name))),
    el("div", { class: "shares" },
      kinds.length > 0 && sharesTable(name, "What went wrong", kinds),
      sharesTable(name, "Where", phases)),
    el("p", {}, clock),
    costliest.length > 0 && costliestTable(name, costliest));
}

function drawAnalysis() {
  $("analysis").hidden = !ANALYSIS;
  if (!ANALYSIS) return;
  fill($("losses"),
    ANALYSIS.engines.map(lossesCard),
    note(ANALYSIS.legend, " “Opponents” is the points that the other side lost in the same way.",
      " Each kind and phase leads to its worst example."));
}

/** @param {Played} game */
function drawScores(game) {
  const review = ANALYSIS?.games[game.number];
  $("score-chart").hidden = !review;
  if (!review) return;
  const points = review.scores.map((score, moves) => [moves, score / 100]);
  const lines = [["score", points]];
  // A mark stands where the mistake was about to be made, so that a click on it shows the choice.
  for (const { number, exact } of review.mistakes) {
    const mark = [points[number - 1]];
    lines.push([`mark ${moverOf(game.turns[number - 1])}`, mark]);
    if (!exact) lines.push(["hollow", mark]);
  }
  fill(scoreChart.caption, "p1's final lead under best play. ● is a proved mistake, and ○ an estimated one.");
  scoreChart.show({
    label: "The score by move, with the mistakes",
    x: game.moves.length,
    y: rangeOf(points.map(([, beans]) => beans)),
    lines,
    targets: review.mistakes.map(({ number }) => points[number - 1]),
    click: showOnBoard,
  });
}

/** @type {(hole: number, kind: string) => SVGElement} */
const ringed = (hole, kind) =>
  svg("g", { class: `advice ${kind}`, "data-ringed": hole, transform: moved(CENTRES[hole]) },
    svg("circle", { r: RADIUS + 5 }),
    svg("rect", { x: -24, y: -RADIUS - 18, width: 62, height: 22, rx: 5 }),
    svg("text", { x: 7, y: -RADIUS - 7 }, kind));

/**
 * Before a mistake, the board shows both moves. During and after it, a button leads back there.
 * @type {(game: Played, frame: { move: number, lap: number, laps: number }) => void}
 */
function drawAdvice(game, { move, lap, laps }) {
  $("advice").hidden = !ANALYSIS;
  if (!ANALYSIS) return;
  if (!ANALYSIS.games[game.number]) return fill($("advice"), "This game was not analysed.");
  scoreChart.mark(move);
  $("moves").querySelector(".advised")?.classList.remove("advised");
  const next = lap === laps ? mistakeAt(game, move + 1) : undefined;
  const mistake = next ?? mistakeAt(game, move);
  if (!mistake) return fill($("advice"));

  const { number, hole, best, beans, exact, kind } = mistake;
  /** @type {Player} */
  const mover = moverOf(game.turns[number - 1]);
  $("moves").children[number - 1].classList.add("advised");
  if (next) $("board").firstElementChild?.append(ringed(hole, "played"), ringed(best, "better"));
  fill($("advice"),
    el("b", {}, `Move ${number}${next ? " is next" : ""}, by `, seatName(game.seats[mover]), ` as ${mover}: ${kind.toLowerCase()}.`),
    ` Hole ${best} was better than ${hole}, by ${beans} in beans (${basisText(exact)}). `,
    !next && el("button", { onclick: () => showMove(number - 1) }, "Show"));
}
