// The top of the page: who is stronger, and whether that can be believed.

const SUMMARY = DATA.summary;
/** A larger crosstable would be slow to draw, and of no use to read. */
const MAX_CROSSTABLE = 40;

const eloText = (elo, margin) => `${signed(elo)} ± ${margin.toFixed(0)}`;
const resultsOf = (row) => [row.wins, row.draws, row.losses];
const HYPOTHESES = (({ elo0, elo1, model }) =>
  `${elo0} against ${elo1} ${model === "logistic" ? "Elo" : "nElo"}`)(SUMMARY.hypotheses);

function verdict() {
  const [leader, second] = SUMMARY.standings;
  if (SUMMARY.games === 0) return "No game has been played yet.";
  if (SUMMARY.standings.length > 2) {
    return [el("b", {}, named(leader.name), " leads"), `, scoring ${percent(leader.score)}.`];
  }
  const { elo, elo_margin: margin, los, padded } = leader.rating;
  const claim = los > 0.975 && !padded
    ? [named(leader.name), " is stronger"]
    : leader.score > second.score ? [named(leader.name), " is ahead, but not for certain"] : "The two are level";
  return [el("b", {}, claim), `: ${eloText(elo, margin)} Elo, likelihood of superiority ${percent(los)}.`];
}

function testResult() {
  if (!SUMMARY.sprt) return null;
  const state = SUMMARY.sprt.verdict ? `accepts ${SUMMARY.sprt.verdict}` : "is undecided";
  return [` The test of ${HYPOTHESES} `, el("b", {}, state), "."];
}

function notices() {
  const { games, planned, picks_shown: shown, standings, sprt } = SUMMARY;
  const { copies } = DATA.figures;
  const forfeits = sum(standings.map((row) => row.forfeits));
  const cautions = [
    games < planned && !sprt && `The match is unfinished: ${count(games)} of ${several(planned, "game")}.`,
    standings.some((row) => row.rating?.padded) &&
      "An engine's results were all alike, so its rating is only a guide.",
    copies > games / 20 &&
      `${several(copies, "game")} repeated an earlier one move for move, so the intervals are too narrow.`,
    shown > 0 && `In ${several(shown, "game")}, p2 was shown p1's pick in the race.`,
    DATA.games.length < games && [
      `This page lists and replays ${count(DATA.games.length)} of the ${several(games, "game")}; its figures count them all. `,
      "To choose others, make it again with ", el("code", {}, "--replays all"), " or ",
      el("code", {}, "--replays 1-100,forfeits"), ".",
    ],
  ];
  return [
    forfeits > 0 && el("li", { class: "notice alarm" },
      `⚠ ${several(forfeits, "game")} ended in a forfeit. `, el("a", { href: "#forfeits" }, "See why")),
    cautions.filter(Boolean).map((text) => el("li", { class: "notice" }, text)),
  ];
}

function drawHeader() {
  const { standings, pairings, games, p1_wins: p1, draws, p2_wins: p2 } = SUMMARY;
  const duel = standings.length === 2 && pairings[0];
  fill($("title"), duel ? [named(duel.name), " vs ", named(duel.opponent)] : several(standings.length, "engine"));
  document.title = `${$("title").textContent}: Sulus Aidi match report`;
  fill($("verdict"), verdict(), testResult());
  fill($("totals"), `${several(games, "game")}: p1 won ${count(p1)}, p2 won ${count(p2)}, ${count(draws)} drawn`);
  fill($("notices"), notices());
}

/** An Elo and its interval, on a scale that runs `reach` to each side of zero. */
function errorBar({ elo, elo_margin: margin }, reach) {
  const at = (value) => `${50 + (48 * value) / reach}%`;
  const upright = (value, y1, y2, kind) => svg("line", { class: kind, x1: at(value), x2: at(value), y1, y2 });
  return svg("svg", { class: "interval", "aria-hidden": true },
    upright(0, -7, 25, "zero"), upright(elo - margin, 4, 14), upright(elo + margin, 4, 14),
    svg("line", { x1: at(elo - margin), x2: at(elo + margin), y1: 9, y2: 9 }),
    svg("circle", { cx: at(elo), cy: 9, r: 3 }));
}

function drawStandings() {
  const rows = SUMMARY.standings;
  const reach = Math.max(...rows.map(({ rating }) => (rating ? Math.abs(rating.elo) + rating.elo_margin : 1)));
  const forfeits = (row) => row.forfeits > 0 &&
    el("span", { class: "alarm", title: several(row.forfeits, "forfeit") }, ` ⚠ ${count(row.forfeits)}`);
  fill($("ranking"), table([
    ["Engine", (row, place) => [`${place + 1}. `, el("b", {}, named(row.name)), forfeits(row)], "text"],
    ["Elo", ({ rating }) => (rating ? eloText(rating.elo, rating.elo_margin) : "–")],
    ["", ({ rating }) => rating && errorBar(rating, reach), "plot"],
    ["Score", (row) => percent(row.score)],
    ["W–D–L", (row) => tallied(resultsOf(row)), "extra"],
  ], rows));
}

function drawCrosstable() {
  const met = new Map();
  for (const pairing of SUMMARY.pairings) {
    met.set(JSON.stringify([pairing.name, pairing.opponent]), resultsOf(pairing));
    met.set(JSON.stringify([pairing.opponent, pairing.name]), resultsOf(pairing).reverse());
  }
  const names = SUMMARY.standings.slice(0, MAX_CROSSTABLE).map((row) => row.name);
  const against = (opponent) => (name) => {
    const results = met.get(JSON.stringify([name, opponent]));
    return results ? [percent(scoreOf(results)), el("small", {}, tallied(results))] : "·";
  };
  const columns = names.map((name, place) => [names.length > 5 ? place + 1 : named(name), against(name)]);
  fill($("crosstable"),
    table([["", (name, place) => [`${place + 1}. `, named(name)], "text"], ...columns], names),
    SUMMARY.standings.length > names.length && note(`Only the first ${names.length} engines are shown.`));
}

function drawProgress() {
  const curves = DATA.history;
  $("progress").hidden = curves.length === 0;
  if (curves.length === 0) return;
  const charts = [new Chart($("elo-chart"), 150), new Chart($("llr-chart"), 125)];
  const show = () => showCurve(curves[$("pairing").value], charts);
  fill($("pairing"), options(curves.map(({ engines }) => engines.join(" vs "))));
  Object.assign($("pairing"), { onchange: show, hidden: curves.length === 1 });
  if (curves.length < SUMMARY.pairings.length) {
    $("progress").append(note(`Only the first ${curves.length} pairings are charted.`));
  }
  show();
}

function showCurve({ engines, points }, [eloChart, llrChart]) {
  const x = points.at(-1)[0];
  function hover(wanted) {
    const [games, elo, margin, llr] = points.find(([games]) => games >= (wanted ?? x));
    fill(eloChart.caption, el("b", {}, `Elo ${eloText(elo, margin)}`), " for ", named(engines[0]),
      ` after ${several(games, "game")}`);
    fill(llrChart.caption, el("b", {}, `LLR ${signed(llr, 2)}`), ` for ${HYPOTHESES}`);
    [eloChart, llrChart].forEach((chart) => chart.mark(wanted === null ? null : games));
  }
  const edge = (side) => points.map(([games, elo, margin]) => [games, elo + side * margin]);
  // The first few games swing so widely that they would flatten the rest.
  const settled = [...edge(1), ...edge(-1)].filter(([games]) => games >= x / 8);
  eloChart.show({
    label: "Elo and its 95% interval, by games played",
    x, y: rangeOf(settled.map(([, elo]) => elo)), hover,
    lines: [["", edge(0)]], band: [...edge(1), ...edge(-1).reverse()],
  });
  const bounds = SUMMARY.sprt?.bounds ?? [];
  llrChart.show({
    label: "Log-likelihood ratio, by games played",
    x, y: rangeOf([...bounds, ...points.map((point) => point[3])]), hover,
    lines: [["", points.map(([games, , , llr]) => [games, llr])]],
    bounds: bounds.map((y, place) => [y, `accept H${place}`]),
  });
  hover(null);
}
