// The top of the page: who is stronger, and whether that can be believed.

/** The engines on one page of a table. A larger field gets a search too. */
const ENGINES_A_PAGE = 50;
const SMALL_FIELD = 10;

const sought = () => $("search").value.trim().toLowerCase();
const isSought = (name) => name.toLowerCase().includes(sought());
const resultsOf = (row) => [row.wins, row.draws, row.losses];
function hypotheses() {
  const { elo0, elo1, model } = SUMMARY.hypotheses;
  return `${elo0} against ${elo1} ${model === "logistic" ? "Elo" : "nElo"}`;
}

function testResult() {
  if (!SUMMARY.sprt) return null;
  const state = SUMMARY.sprt.verdict ? `accepts ${SUMMARY.sprt.verdict}` : "is undecided";
  return [` The test of ${hypotheses()} `, el("b", {}, state), "."];
}

function notices() {
  const { games, picks_shown: shown, standings, rulings } = SUMMARY;
  const { copies } = DATA.figures;
  const { forfeits } = SUMMARY;
  const cautions = [
    ...DATA.notes.roster, ...DATA.notes.leftOut, ...DATA.notes.test,
    rulings && [`${several(rulings.length, "result")} set by a ruling. `, el("a", { href: "#rulings" }, "See why")],
    ...(isFitted() ? DATA.notes.cautions : []),
    !isFitted() && standings.some((row) => row.rating?.padded && !isPerfect(row)) &&
      "Every result was alike, so the ratings are only a guide.",
    copies > games / 20 &&
      `${several(copies, "game")} repeated an earlier one move for move, which narrows no interval.`,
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
  const duel = isDuel() && pairings[0];
  const field = duel ? [named(duel.name), " vs ", named(duel.opponent)] : several(standings.length, "engine");
  fill($("title"), SUMMARY.title ? el("bdi", {}, SUMMARY.title) : field);
  document.title = `${$("title").textContent}: Sulus Aidi match report`;
  fill($("verdict"), verdict(), testResult());
  fill($("totals"), `${several(games, "game")}: p1 won ${count(p1)}, p2 won ${count(p2)}, ${count(draws)} drawn`);
  fill($("notices"), notices());
  $("live").hidden = DATA.stage === "report";
  const time = new Date(DATA.written).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  const planned = SUMMARY.planned && !SUMMARY.sprt ? ` of ${count(SUMMARY.planned)}` : "";
  const played = `: ${count(games)}${planned} played by ${time}.`;
  const state = DATA.stage === "running" ? "Live" : DATA.state.isOver ? "Ended" : "Stopped";
  const more = { Live: " This page updates itself.", Ended: winner(), Stopped: " It may be resumed." };
  fill($("live"), el("b", { class: state === "Live" && "alarm" }, state), played, more[state]);
}

/** The range that holds these ratings and their margins, and the origin within it. */
function scaleOf(ratings) {
  const ends = ratings.filter(Boolean).flatMap(({ elo, elo_margin: margin }) => [elo - margin, elo + margin]);
  const origin = SUMMARY.fit.anchor?.elo ?? 0;
  return { low: Math.min(origin - 1, ...ends), high: Math.max(origin + 1, ...ends), origin };
}

/** An Elo and its interval, on a scale from `low` to `high` with a line at `origin`. */
function errorBar({ elo, elo_margin: margin }, { low, high, origin }) {
  const at = (value) => `${2 + (96 * (value - low)) / (high - low)}%`;
  const upright = (value, y1, y2, kind) => svg("line", { class: kind, x1: at(value), x2: at(value), y1, y2 });
  return svg("svg", { class: "interval", "aria-hidden": true },
    upright(origin, -7, 25, "zero"), upright(elo - margin, 4, 14), upright(elo + margin, 4, 14),
    svg("line", { x1: at(elo - margin), x2: at(elo + margin), y1: 9, y2: 9 }),
    svg("circle", { cx: at(elo), cy: 9, r: 3 }));
}

/** A place in the standings and the name, which leads to that engine's games. */
const entrant = (place, name) => el("div", { class: "entrant" },
  place && el("span", { class: "quiet" }, `${place}.`), listLink({ engine: name }, named(name)));
const listLink = (list, ...text) => (DATA.games.length > 0 ? el("a", { href: address(list) }, text) : text);

function drawStandings() {
  const rows = ranked();
  const rating = (row) => !row.fitted.unrated && (isFitted() ? row.fitted : !isPerfect(row) && row.rating);
  const scale = scaleOf(rows.map(rating));
  const duelElo = (row) => (rating(row) ? eloText(row.rating.elo, row.rating.elo_margin) : row.score ? "all wins" : "all losses");
  const elo = (row) => (isFitted() || row.fitted.unrated ? fittedText(row) : duelElo(row));
  const formats = (SUMMARY.stages ?? []).map((stage) => stage.format);
  const place = (row) => ({ ...row, points: row.stage_points });
  const reached = (row) => (formats.length > 1 || formats[0] === "knockout") && el("small", {}, place(row).reached);
  const points = (row) => [place(row).points ?? "–", formats.includes("swiss") && el("small", {}, place(row).buchholz)];
  const forfeits = (row) => row.forfeits > 0 && el("small", { class: "alarm" }, `⚠ ${several(row.forfeits, "forfeit")}`);
  const columns = [
    ["Engine", (row) => [entrant(row.rank, row.name), reached(row), forfeits(row)], "text name"],
    formats.some((format) => format !== "knockout") && ["Points", points],
    [isFitted() ? "Fitted Elo" : "Elo", elo],
    SUMMARY.fit.groups.length > 1 && ["Group", ({ fitted }) => fitted.group ?? "–", formats.length > 0 && "extra"],
    ["", (row) => rating(row) && errorBar(rating(row), scale), "plot extra"],
    ["Score", (row) => [percent(row.score ?? NaN), el("small", {}, tallied(resultsOf(row)))]],
  ].filter(Boolean);
  const found = rows.filter((row) => isSought(row.name));
  $("search").hidden = rows.length <= SMALL_FIELD && !$("search").value;
  fill($("ranking"), found.length > 0 ? paged("standings", found, ENGINES_A_PAGE, (page) => table(columns, page)) : note("No engine here fits."));
  const method = isFitted() ? DATA.notes.method.join(" ") : "Elo is against the other engine, with its 95% margin.";
  fill($("method"), !SUMMARY.no_result && method, " Under a score are its wins, draws and losses.",
    formats.includes("swiss") && " Under the points, which include byes, is Buchholz.");
}

function drawCrosstable() {
  const met = new Map();
  for (const pairing of SUMMARY.pairings) {
    met.set(JSON.stringify([pairing.name, pairing.opponent]), resultsOf(pairing));
    met.set(JSON.stringify([pairing.opponent, pairing.name]), resultsOf(pairing).reverse());
  }
  const names = ranked().slice(0, DATA.maxCrosstable).map((row) => row.name);
  const isDense = names.length > 8;
  const share = (score) => (isDense ? `${Math.round(100 * score)}%` : percent(score));
  const against = (opponent) => (engine) => {
    const results = met.get(JSON.stringify([engine, opponent]));
    return results ? listLink({ engine, opponent }, share(scoreOf(results)), el("small", {}, tallied(results))) : "·";
  };
  $("crosstable").classList.toggle("dense", isDense);
  const haveRoom = names.length <= 5 && names.every((name) => name.length <= 10);
  const heading = (name, place) => (haveRoom ? named(name) : el("span", { title: name }, place + 1));
  const columns = names.map((name, place) => [heading(name, place), against(name)]);
  fill($("crosstable"),
    table([["", (name, place) => entrant(place + 1, name), "text name"], ...columns], names),
    SUMMARY.standings.length > names.length && note(`Only the first ${names.length} engines are shown.`));
}

const [eloChart, llrChart] = [new Chart($("elo-chart"), 150), new Chart($("llr-chart"), 125)];

function drawProgress() {
  const curves = DATA.history;
  $("progress").hidden = curves.length === 0;
  if (curves.length === 0) return;
  offer($("pairing"), curves.map(({ engines }) => [JSON.stringify(engines), engines.join(" vs ")]));
  const show = () => showCurve(curves[$("pairing").selectedIndex]);
  Object.assign($("pairing"), { onchange: show, hidden: curves.length === 1 });
  show();
}

function drawPairs([name, opponent]) {
  const { pentanomial, rating } = SUMMARY.pairings.find((row) => row.name === name && row.opponent === opponent);
  const points = ["0", "½", "1", "1½", "2"].map((label, place) => [label, () => count(pentanomial[place])]);
  fill($("pairs"),
    table([["Points from a pair", () => "Pairs", "text"], ...points], [0]),
    note("The likelihood of superiority (LOS) of ", named(name), ` is ${percent(rating.los)}. `,
      el("a", { href: "#terms" }, "What do these mean?")),
    DATA.history.length < DATA.pairings && note(`Only ${DATA.history.length} of ${count(DATA.pairings)} pairings are charted.`));
}

function showCurve({ engines, points }) {
  const x = points.at(-1)[0];
  drawPairs(engines);
  function hover(wanted) {
    const [games, elo, margin, llr] = points.find(([games]) => games >= (wanted ?? x));
    fill(eloChart.caption, el("b", {}, elo === null ? "No finite Elo" : `Elo ${eloText(elo, margin)}`),
      " for ", named(engines[0]), ` after ${several(games, "game")}`);
    fill(llrChart.caption, el("b", {}, `LLR ${signed(llr, 2)}`), ` for ${hypotheses()}`);
    [eloChart, llrChart].forEach((chart) => chart.mark(wanted === null ? null : games));
  }
  const rated = points.filter(([, elo]) => elo !== null);
  eloChart.canvas.toggleAttribute("hidden", rated.length === 0);
  const edge = (side) => rated.map(([games, elo, margin]) => [games, elo + side * margin]);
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
