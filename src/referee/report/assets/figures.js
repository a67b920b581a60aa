// Results by side and by opening, how games ended, time used, and the settings.

/** The figures of each engine that has played, in the order of the standings. */
const players = () => ranked()
  .filter(({ games }) => games > 0)
  .map(({ name }) => ({ name, ...DATA.figures.engines[name] }));
const sidesBar = (results) => bar(results, ["p1", "", "p2"]);
const engineTable = (name, columns, rows) => paged(name, rows, SMALL_FIELD * 2, (page) => scrolling(table(columns, page)));
const engineColumn = ["Engine", ({ name }) => named(name), "text name"];

function drawSides() {
  const all = [SUMMARY.p1_wins, SUMMARY.draws, SUMMARY.p2_wins];
  const side = (results) => [percent(scoreOf(results)), el("small", {}, tallied(results))];
  fill($("side-figures"), [
    el("p", { class: "seat" }, tag("p1"), `scores ${percent(scoreOf(all))}`,
      el("span", { class: "score" }, percent(1 - scoreOf(all))), tag("p2")),
    sidesBar(all),
    engineTable("sides", [
      engineColumn,
      ["As p1", ({ sides }) => side(sides[0])],
      ["As p2", ({ sides }) => side([...sides[1]].reverse())],
    ], players()),
  ]);
}

function drawEndings() {
  fill($("ending-figures"), scrolling(table([
    ["How", ([ending]) => endingText(ending), "text"],
    ["Games", ([, games]) => count(games)],
    ["Share", ([, games]) => percent(games / SUMMARY.games)],
    ["", ([ending, games]) => bar([games, SUMMARY.games - games], [isForfeit(ending) ? "alarm" : "won", null]), "plot"],
  ], Object.entries(SUMMARY.terminations))));
}

function drawTime() {
  const mean = ({ time, moves }) => (moves > 0 ? time / moves : 0);
  const slowest = Math.max(...players().map(mean));
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
  fill($("time-figures"), engineTable("time", [
    engineColumn,
    ["Moves", ({ moves }) => count(moves), "extra"],
    ["In all", ({ time }) => duration(time), "extra"],
    ["A move", (engine) => duration(mean(engine))],
    ["", (engine) => bar([mean(engine) / slowest, 1 - mean(engine) / slowest], ["won", null]), "plot extra"],
    ["Longest", ({ longest }) => duration(longest)],
    ["Depth", ({ depths: [total, moves] }) => (moves > 0 ? (total / moves).toFixed(1) : "–")],
    ["Nodes/s", ({ nodes, counted_time: time }) => (time > 0 ? compact((1000 * nodes) / time) : "–"), "extra"],
  ], players()), note("Times are by the referee's clock. Depth is the mean of what the engine reported."));
}

function drawOpenings() {
  const { openings, unlisted } = DATA.figures;
  const lead = ({ results }) => results[0] - results[2];
  const orders = [
    ["Most played", (a, b) => sum(b.results) - sum(a.results)],
    ["Best for p1", (a, b) => lead(b) - lead(a)],
    ["Best for p2", (a, b) => lead(a) - lead(b)],
    ["By name", () => 0],
  ];
  const rows = [...openings].sort((a, b) => byName(a.name, b.name));
  const columns = [
    ["Opening", ({ name }) => listLink({ opening: name }, name), "text"],
    ["Position", ({ fen }) => el("code", {}, fen), "text extra"],
    ["Games", ({ results }) => count(sum(results))],
    ["p1–draw–p2", ({ results }) => tallied(results)],
    ["", ({ results }) => sidesBar(results), "plot"],
  ];
  offer($("opening-order"), orders.map(([label]) => [label, label]));
  const show = () => fill($("opening-list"),
    paged("openings", [...rows].sort(orders[$("opening-order").selectedIndex][1]), 10, (page) => scrolling(table(columns, page))),
    unlisted > 0 && note(`${several(unlisted, "game")} had openings beyond those listed.`));
  $("opening-order").onchange = () => {
    firstShown.delete("openings");
    show();
  };
  show();
}

function drawSettings() {
  const rules = rulesText();
  const paragraphs = [...DATA.primer.split(/\n\s*\n/), rules && [el("b", {}, "In this match: "), rules]];
  fill($("rules"), paragraphs.filter(Boolean).map((text) => el("p", {}, text)));
  $("settings").hidden = !DATA.settings && !rules;
  const { id, start, adjudicate, engines } = DATA.settings ?? {};
  const pairs = (all) => Object.entries(all).filter(([, value]) => value !== null).map((pair) => pair.join(" ")).join(", ");
  fill($("setting-list"),
    engines && engineTable("settings", [
      engineColumn,
      ["Limits", ({ limit }) => pairs(limit), "text wraps"],
      ["Options", (engine) => pairs(engine.options) || "–", "text wraps"],
    ], engines),
    engines?.map(({ name, command }) => command && [note("The command of ", named(name)), el("pre", { tabindex: 0 }, command)]),
    note(rules),
    id && note(`Match ${id}. Start: ${start}.`, adjudicate && ` Results are proved from ${adjudicate} live beans down.`));
}
