// @ts-check
// What `gobeta analyse` adds to the page: where the points went, each game's score, and its mistakes.
/* global $, CENTRES, Chart, DATA, RADIUS, address, count, el, fill, moved, moverOf, named, note */
/* global rangeOf, scrolling, step, svg, table */
/* exported drawAnalysis, drawScores, drawAdvice */

/**
 * @typedef {{ mistakes: number, cost: number, points: number }} Total
 * @typedef {Total & { name: string, opponents: Total }} Share
 * @typedef {object} Costly
 * @property {number} game
 * @property {number} number
 * @property {number} move
 * @property {number} best
 * @property {number} cost
 * @property {number} points
 * @property {boolean} exact
 * @property {string} kind
 * @typedef {{ name: string, kinds: Share[], phases: Share[], costliest: Costly[] }} Losses
 * @typedef {[number: number, best: number, cost: number, exact: boolean, kind: string]} Mistake
 * @typedef {{ number: number, moves: number[], turns: string[], ends: number[] }} Played
 * @typedef {object} Analysis
 * @property {Losses[]} engines
 * @property {string[]} clocks For each engine, whether the clock was to blame.
 * @property {[string, string][]} words For each kind and phase.
 * @property {string} legend
 * @property {Record<number, { scores: number[], mistakes: Mistake[] } | undefined>} games
 */

/** @type {Analysis | undefined} */
const ANALYSIS = DATA.analysis;
const WORDS = new Map(ANALYSIS?.words);
const scoreChart = ANALYSIS && new Chart($("score-chart"), 160);

/** @type {(cost: number, exact: boolean) => string} */
const costText = (cost, exact) => (exact ? String(cost / 100) : (cost / 100).toFixed(1));
/** @param {boolean} exact */
const basisText = (exact) => (exact ? "proved" : "estimate");

/** @type {(heading: string, rows: Share[]) => HTMLElement} */
function sharesTable(heading, rows) {
  /** @type {[string, (row: Share) => unknown, string?][]} */
  const columns = [
    [heading, ({ name }) => WORDS.get(name), "text wraps"],
    ["Points", ({ points }) => points.toFixed(1)],
    ["Beans", ({ cost }) => count(Math.round(cost / 100)), "extra"],
    ["Mistakes", ({ mistakes }) => count(mistakes), "extra"],
    ["Opponents", ({ opponents }) => opponents.points.toFixed(1)],
  ];
  return scrolling(table(columns, rows));
}

/** @type {(engine: string, rows: Costly[]) => HTMLElement} */
function costliestTable(engine, rows) {
  /** @type {[string, (row: Costly) => unknown, string?][]} */
  const columns = [
    ["Costliest moves", ({ game, number }) =>
      el("a", { href: address({ engine }, game, number - 1) }, `▸ Game ${game}, move ${number}`), "text wraps"],
    ["Kind", ({ kind }) => WORDS.get(kind), "text extra"],
    ["Hole", ({ move }) => move, "extra"],
    ["Better", ({ best }) => best, "extra"],
    ["Points", ({ points }) => points.toFixed(1)],
    ["Beans", ({ cost, exact }) => costText(cost, exact)],
    ["Basis", ({ exact }) => basisText(exact)],
  ];
  return scrolling(table(columns, rows));
}

function drawAnalysis() {
  $("analysis")?.toggleAttribute("hidden", !ANALYSIS);
  if (!ANALYSIS) return;
  const { engines, clocks, legend } = ANALYSIS;
  fill($("losses"), engines.map(({ name, kinds, phases, costliest }, place) =>
    el("details", { open: place === 0 },
      el("summary", {}, el("b", {}, named(name))),
      el("div", { class: "shares" }, kinds.length > 0 && sharesTable("What went wrong", kinds), sharesTable("Where", phases)),
      el("p", {}, clocks[place]),
      costliest.length > 0 && costliestTable(name, costliest))),
  note(legend, " “Opponents” is the points that the other side lost in the same way."));
}

/** @param {Played} game */
function drawScores(game) {
  const review = ANALYSIS?.games[game.number];
  $("score-chart")?.toggleAttribute("hidden", !review);
  if (!review || !scoreChart) return;
  const points = review.scores.map((score, moves) => [moves, score / 100]);
  // A mark stands where the mistake was about to be made, so that a click on it shows the choice.
  const marks = review.mistakes.flatMap(([number, , , exact]) => {
    $("moves")?.children[number - 1].classList.add("mistake");
    const at = [points[number - 1]];
    return [[`mark ${moverOf(game.turns[number - 1])}`, at], ...(exact ? [] : [["hollow", at]])];
  });
  fill(scoreChart.caption, "p1's final lead under best play. ● is a proved mistake, and ○ an estimated one.");
  scoreChart.show({
    label: "The score by move, with the mistakes",
    x: game.moves.length, y: rangeOf(points.map(([, beans]) => beans)), lines: [["score", points], ...marks],
    click: (/** @type {number} */ move) => step(() => game.ends[move]),
  });
}

/** @type {(hole: number, kind: string) => SVGElement} */
const ringed = (hole, kind) =>
  svg("g", { class: `advice ${kind}`, "data-ringed": hole, transform: moved(CENTRES[hole]) },
    svg("circle", { r: RADIUS + 5 }),
    svg("rect", { x: -24, y: -RADIUS - 18, width: 62, height: 22, rx: 5 }),
    svg("text", { x: 7, y: -RADIUS - 7 }, kind));

/**
 * Before a mistake, the board shows both moves. During and after it, a link leads back there.
 * @type {(game: Played, frame: { move: number, lap: number, laps: number }) => void}
 */
function drawAdvice(game, { move, lap, laps }) {
  const review = ANALYSIS?.games[game.number];
  $("advice")?.toggleAttribute("hidden", !review);
  if (!review) return;
  scoreChart?.mark(move);
  const next = lap === laps ? review.mistakes.find(([number]) => number === move + 1) : undefined;
  const mistake = next ?? review.mistakes.find(([number]) => number === move);
  if (!mistake) return fill($("advice"));
  const [number, best, cost, exact, kind] = mistake;
  const hole = game.moves[number - 1];
  if (next) $("board")?.firstElementChild?.append(ringed(hole, "played"), ringed(best, "better"));
  fill($("advice"),
    el("b", {}, `${next ? "Next, move" : "Move"} ${number}: ${WORDS.get(kind)?.toLowerCase()}.`),
    ` Hole ${best} was better than ${hole}, by ${costText(cost, exact)} in beans (${basisText(exact)}). `,
    !next && el("button", { onclick: () => step(() => game.ends[number - 1]) }, "Show"));
}
