// @ts-check
// Results by side and by opening, how games ended, time used, and the settings.
/* global $, DATA, RESULTS, bar, byName, count, duration, el, endingText, fill, isForfeit, listLink, menu, named, note */
/* global offer, pagedTable, rulesText, scoreText, scrolling, several, sum, table, tag, tallied */
/* exported drawSides, drawEndings, drawTime, drawOpenings, drawSettings */

/**
 * What figures.rs has counted for one engine.
 * @typedef {object} Usage
 * @property {string} name
 * @property {Cell[]} sides
 * @property {number} moves
 * @property {number} time
 * @property {number} longest
 * @property {number} depth_total
 * @property {number} depth_count
 * @property {number} nodes
 * @property {number} counted_time
 */
/** @typedef {{ name: string, fen: string, results: number[] }} Opening */
/** @typedef {{ name: string, limit: object, options: object, command: string | null }} EngineSettings */

const FIGURES_A_PAGE = 20;
/** @type {Column<{ name: string }>} */
const ENGINE_COLUMN = { heading: "Engine", cell: ({ name }) => named(name), kind: "text name" };

/** @param {Opening} opening */
const leadOfP1 = ({ results }) => results[0] - results[2];
/** @type {Record<string, (a: Opening, b: Opening) => number>} */
const OPENING_ORDERS = {
  "Most played": (a, b) => sum(b.results) - sum(a.results),
  "Best for p1": (a, b) => leadOfP1(b) - leadOfP1(a),
  "Best for p2": (a, b) => leadOfP1(a) - leadOfP1(b),
  "By name": () => 0,
};

/**
 * That of each engine that has played, in the order of the standings.
 * @returns {Usage[]}
 */
function usages() {
  const rows = [...RESULTS.standings, ...RESULTS.references].filter(({ games }) => games > 0);
  return rows.map(({ name }) => ({ name, ...DATA.figures.engines[name] }));
}

/** @param {number[]} results */
const sidesBar = (results) => bar(results, ["p1", "", "p2"]);
/** @type {(part: number, whole: number, kind: string) => unknown} */
const shareBar = (part, whole, kind) => bar([part / whole, 1 - part / whole], [kind, "blank"]);

function drawSides() {
  const { results, scores } = RESULTS.sides;
  /** @type {Column<Usage>[]} */
  const columns = [
    ENGINE_COLUMN,
    { heading: "As p1", cell: ({ sides }) => scoreText(sides[0]) },
    { heading: "As p2", cell: ({ sides }) => scoreText(sides[1]) },
  ];
  fill($("side-figures"),
    el("p", { class: "seat" }, tag("p1"), `scores ${scores[0]}`, el("span", { class: "score" }, scores[1]), tag("p2")),
    sidesBar(results),
    pagedTable("sides", columns, usages(), FIGURES_A_PAGE));
}

function drawEndings() {
  /** @type {Column<Results["endings"][number]>[]} */
  const columns = [
    { heading: "How", cell: ({ ending }) => endingText(ending), kind: "text" },
    { heading: "Games", cell: ({ games }) => count(games) },
    { heading: "Share", cell: ({ share }) => share },
    { heading: "", cell: ({ ending, games }) => shareBar(games, RESULTS.games, isForfeit(ending) ? "alarm" : "won"), kind: "plot" },
  ];
  fill($("ending-figures"), scrolling(table(columns, RESULTS.endings)));
}

function drawTime() {
  const engines = usages();
  /** @param {Usage} usage */
  const meanTime = ({ time, moves }) => (moves > 0 ? time / moves : 0);
  /** @param {Usage} usage */
  const meanDepth = ({ depth_total: total, depth_count: moves }) => (moves > 0 ? (total / moves).toFixed(1) : "–");
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  /** @param {Usage} usage */
  const speed = ({ nodes, counted_time: time }) => (time > 0 ? compact.format((1000 * nodes) / time) : "–");
  const slowest = Math.max(...engines.map(meanTime));
  /** @type {Column<Usage>[]} */
  const columns = [
    ENGINE_COLUMN,
    { heading: "Moves", cell: ({ moves }) => count(moves), kind: "extra" },
    { heading: "In all", cell: ({ time }) => duration(time), kind: "extra" },
    { heading: "A move", cell: (usage) => duration(meanTime(usage)) },
    { heading: "", cell: (usage) => shareBar(meanTime(usage), slowest, "won"), kind: "plot extra" },
    { heading: "Longest", cell: ({ longest }) => duration(longest) },
    { heading: "Depth", cell: meanDepth },
    { heading: "Nodes/s", cell: speed, kind: "extra" },
  ];
  fill($("time-figures"),
    pagedTable("time", columns, engines, FIGURES_A_PAGE),
    note("Times are by the referee's clock. Depth is the mean of what the engine reported."));
}

function drawOpenings() {
  /** @type {{ openings: Opening[], unlisted: number }} */
  const { openings, unlisted } = DATA.figures;
  offer(menu("opening-order"), Object.keys(OPENING_ORDERS).map((label) => [label, label]));
  const order = OPENING_ORDERS[menu("opening-order").value];
  const rows = [...openings].sort((a, b) => order(a, b) || byName(a.name, b.name));
  /** @type {Column<Opening>[]} */
  const columns = [
    { heading: "Opening", cell: ({ name }) => listLink({ opening: name }, name), kind: "text" },
    { heading: "Position", cell: ({ fen }) => el("code", {}, fen), kind: "text extra" },
    { heading: "Games", cell: ({ results }) => count(sum(results)) },
    { heading: "p1–draw–p2", cell: ({ results }) => tallied(results) },
    { heading: "", cell: ({ results }) => sidesBar(results), kind: "plot" },
  ];
  fill($("opening-list"),
    pagedTable("openings", columns, rows, 10),
    unlisted > 0 && note(`${several(unlisted, "game")} had openings beyond those listed.`));
}

/** @param {object} settings */
function settingsText(settings) {
  const given = Object.entries(settings).filter(([, value]) => value !== null);
  return given.map(([key, value]) => `${key} ${value}`).join(", ") || "–";
}

/** @param {EngineSettings[]} engines */
function engineSettings(engines) {
  /** @type {Column<EngineSettings>[]} */
  const columns = [
    ENGINE_COLUMN,
    { heading: "Limits", cell: ({ limit }) => settingsText(limit), kind: "text wraps" },
    { heading: "Options", cell: ({ options }) => settingsText(options), kind: "text wraps" },
  ];
  const commands = engines.map(({ name, command }) =>
    command && [note("The command of ", named(name)), el("pre", { tabindex: 0 }, command)]);
  return [pagedTable("settings", columns, engines, FIGURES_A_PAGE), commands];
}

function drawSettings() {
  const rules = rulesText();
  const paragraphs = [...DATA.primer.split(/\n\s*\n/), rules && [el("b", {}, "In this match: "), rules]];
  fill($("rules"), paragraphs.filter(Boolean).map((text) => el("p", {}, text)));
  $("settings").hidden = !DATA.settings && !rules;
  const { id, start, adjudicate, engines } = DATA.settings ?? {};
  fill($("setting-list"),
    engines && engineSettings(engines),
    note(rules),
    id && note(`Match ${id}. Start: ${start}.`, adjudicate && ` Results are proved from ${adjudicate} live beans down.`));
}
