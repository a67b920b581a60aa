// Results by side and by opening, how games ended, time used, and the settings.

/** The figures of each engine that has played, in the order of the standings. */
const ENGINES = SUMMARY.standings
  .filter(({ games }) => games > 0)
  .map(({ name }) => ({ name, ...DATA.figures.engines[name] }));
const sidesBar = (results) => bar(results, ["p1", "", "p2"]);
const engineColumn = ["Engine", ({ name }) => named(name), "text"];

function drawSides() {
  const all = [SUMMARY.p1_wins, SUMMARY.draws, SUMMARY.p2_wins];
  const side = (results) => [percent(scoreOf(results)), el("small", {}, tallied(results))];
  build($("sides"), {}, [
    el("p", { class: "seat" }, tag("p1"), `scores ${percent(scoreOf(all))}`,
      el("span", { class: "score" }, percent(1 - scoreOf(all))), tag("p2")),
    sidesBar(all),
    scrolling(table([
      engineColumn,
      ["As p1", ({ sides }) => side(sides[0])],
      ["As p2", ({ sides }) => side([...sides[1]].reverse())],
    ], ENGINES)),
  ]);
}

function drawEndings() {
  const rows = Object.keys(ENDINGS).map((ending) => [ending, SUMMARY.terminations[ending]]);
  $("endings").append(scrolling(table([
    ["How", ([ending]) => endingText(ending), "text"],
    ["Games", ([, games]) => count(games)],
    ["Share", ([, games]) => percent(games / SUMMARY.games)],
    ["", ([ending, games]) => bar([games, SUMMARY.games - games], [isForfeit(ending) ? "alarm" : "won", null]), "plot"],
  ], rows.filter(([, games]) => games > 0))));
}

function drawTime() {
  const mean = ({ time, moves }) => (moves > 0 ? time / moves : 0);
  const slowest = Math.max(...ENGINES.map(mean));
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
  $("time").append(scrolling(table([
    engineColumn,
    ["Moves", ({ moves }) => count(moves), "extra"],
    ["In all", ({ time }) => duration(time)],
    ["A move", (engine) => duration(mean(engine))],
    ["", (engine) => bar([mean(engine) / slowest, 1 - mean(engine) / slowest], ["won", null]), "plot extra"],
    ["Longest", ({ longest }) => duration(longest)],
    ["Depth", ({ depths: [total, moves] }) => (moves > 0 ? (total / moves).toFixed(1) : "–")],
    ["Nodes/s", ({ nodes, counted_time: time }) => (time > 0 ? compact((1000 * nodes) / time) : "–"), "extra"],
  ], ENGINES)), note("Times are by the referee's clock. Depth is the mean of what the engine reported."));
}

function drawOpenings() {
  const { openings, unlisted } = DATA.figures;
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  const lead = ({ results }) => results[0] - results[2];
  const orders = [
    ["Most played", (a, b) => sum(b.results) - sum(a.results)],
    ["Best for p1", (a, b) => lead(b) - lead(a)],
    ["Best for p2", (a, b) => lead(a) - lead(b)],
    ["By name", () => 0],
  ];
  const rows = openings.map((opening, place) => ({ ...opening, place })).sort((a, b) => byName(a.name, b.name));
  const columns = [
    ["Opening", ({ name, place }) => el("a", { href: "#games", onclick: () => listGames(place) }, name), "text"],
    ["Position", ({ fen }) => el("code", {}, fen), "text extra"],
    ["Games", ({ results }) => count(sum(results))],
    ["p1–draw–p2", ({ results }) => tallied(results)],
    ["", ({ results }) => sidesBar(results), "plot"],
  ];
  const list = el("div", {});
  const show = () =>
    fill(list, paged([...rows].sort(orders[$("opening-order").value][1]), 10, (page) => scrolling(table(columns, page))));
  build($("opening-order"), { onchange: show }, options(orders.map(([label]) => label)));
  build($("openings"), {}, [list, unlisted > 0 && note(`${several(unlisted, "game")} had openings beyond those listed.`)]);
  show();
}

function drawSettings() {
  if (!DATA.settings) return;
  const { id, start, leftovers, adjudicate, engines } = DATA.settings;
  const pairs = (all) => Object.entries(all).filter(([, value]) => value !== null).map((pair) => pair.join(" ")).join(", ");
  $("settings").hidden = false;
  $("settings").append(
    scrolling(table([
      engineColumn,
      ["Limits", ({ limit }) => pairs(limit), "text"],
      ["Options", (engine) => pairs(engine.options) || "–", "text"],
    ], engines)),
    note(`Match ${id}. Start: ${start}. Leftovers: ${leftovers}.`,
      adjudicate && ` Results are proved from ${adjudicate} live beans down.`));
}
