// @ts-check
// The standings, and each entrant's games against the references.
/* global $, RESULTS, choices, el, field, fill, found, listLink, named, note, pagedTable, several, standingsList, svg, tallied */
/* exported drawStandings, drawReferences, scaleOf, errorBar, placeAndName, scoreText */

/** @typedef {{ low: number, high: number }} Scale */

const ENGINES_A_PAGE = 50;
/** A larger field gets a search. */
const SMALL_FIELD = 10;

/** The rating that the others are measured from. */
const ratingOrigin = () => RESULTS.anchor?.elo ?? 0;

/**
 * The range that holds these ratings, their margins and the origin.
 * @type {(intervals: (Interval | null)[]) => Scale}
 */
function scaleOf(intervals) {
  const scale = { low: ratingOrigin() - 1, high: ratingOrigin() + 1 };
  for (const [elo, margin] of intervals.filter((interval) => interval !== null)) {
    scale.low = Math.min(scale.low, elo - margin);
    scale.high = Math.max(scale.high, elo + margin);
  }
  return scale;
}

/** @type {(interval: Interval | null, scale: Scale) => unknown} */
function errorBar(interval, { low, high }) {
  if (!interval) return null;
  const [elo, margin] = interval;
  /** @param {number} value */
  const at = (value) => `${2 + (96 * (value - low)) / (high - low)}%`;
  /** @type {(value: number, y1: number, y2: number, kind?: string) => unknown} */
  const upright = (value, y1, y2, kind) => svg("line", { class: kind, x1: at(value), x2: at(value), y1, y2 });
  return svg("svg", { class: "interval", "aria-hidden": true },
    upright(ratingOrigin(), -7, 25, "zero"),
    upright(elo - margin, 4, 14),
    upright(elo + margin, 4, 14),
    svg("line", { x1: at(elo - margin), x2: at(elo + margin), y1: 9, y2: 9 }),
    svg("circle", { cx: at(elo), cy: 9, r: 3 }));
}

/**
 * The name leads to the games that its row counts.
 * @type {(place: number | null, row: Row) => unknown}
 */
function placeAndName(place, { name, games }) {
  return el("div", { class: "entrant" },
    place !== null && el("span", { class: "place" }, `${place}.`),
    games > 0 ? listLink(standingsList({ engine: name }), named(name)) : named(name));
}

/** @param {Cell} cell */
const scoreText = ({ score, results }) => [score, el("small", {}, tallied(results))];

/** @param {Row} row */
function entrantCell(row) {
  const reached = RESULTS.state.showsReached && row.reached;
  const remarks = [reached, row.status].filter(Boolean).join(", ");
  const ownForfeits = standingsList({ engine: row.name, result: "forfeit" });
  return [
    placeAndName(row.rank, row),
    remarks && el("small", {}, remarks),
    row.forfeits > 0 && el("small", { class: "alarm" }, listLink(ownForfeits, `⚠ ${several(row.forfeits, "forfeit")}`)),
  ];
}

/** @returns {(Column<Row> | false)[]} */
function standingsColumns() {
  const { isFitted, showsStagePoints, showsBuchholz } = RESULTS.state;
  const scale = scaleOf(RESULTS.standings.map((row) => row.interval));
  /** @param {Row} row */
  const points = (row) => [row.points, showsBuchholz && el("small", {}, row.buchholz)];
  /** @param {Row} row */
  const elo = (row) => [row.elo, RESULTS.hasGroups && row.group !== null && el("small", {}, `group ${row.group}`)];
  return [
    { heading: "Engine", cell: entrantCell, kind: "text name" },
    showsStagePoints && { heading: "Points", cell: points },
    { heading: isFitted ? "Fitted Elo" : "Elo", cell: elo, kind: "elo" },
    { heading: "", cell: (row) => errorBar(row.interval, scale), kind: "plot extra" },
    { heading: "Score", cell: scoreText },
  ];
}

function methodText() {
  const { state, notes } = RESULTS;
  const sentences = [
    ...notes.method,
    state.isRated && !state.isFitted && "Elo is against the other engine, with its 95% margin.",
    "Under a score are its wins, draws and losses.",
    state.showsBuchholz && "Under the points, which include byes, is Buchholz.",
  ];
  return sentences.filter(Boolean).join(" ");
}

function drawStandings() {
  const search = field("search");
  if (search.value !== choices.search) search.value = choices.search;
  search.hidden = RESULTS.standings.length <= SMALL_FIELD && !choices.search;
  const rows = found(RESULTS.standings, (row) => [row.name]);
  const list = pagedTable("standings", standingsColumns(), rows, ENGINES_A_PAGE);
  fill($("ranking"), rows.length > 0 ? list : note("No engine here fits."));
  const padded = RESULTS.isPadded ? ["Every result was alike, so these ratings are only a guide."] : [];
  fill($("cautions"), [...padded, ...RESULTS.notes.cautions].map((text) => el("p", { class: "notice" }, text)));
  fill($("method"), methodText());
}

/**
 * An entrant's marks are those of the version that is rated.
 * @type {(reference: Row, place: number) => Column<Row>}
 */
function referenceColumn(reference, place) {
  /** @param {Row} row */
  function cell({ name, versions, marks }) {
    const mark = marks[place];
    if (!mark) return "·";
    const rated = versions.length > 1 ? versions.find((version) => version.isPresent) : undefined;
    return listLink({ engine: name, version: rated && String(rated.number), opponent: reference.name }, scoreText(mark));
  }
  return { heading: [named(reference.name), el("small", {}, reference.elo)], cell };
}

function drawReferences() {
  $("references").hidden = RESULTS.references.length === 0;
  if (RESULTS.references.length === 0) return;
  /** @type {Column<Row>[]} */
  const columns = [
    { heading: "Engine", cell: (row) => named(row.name), kind: "text name" },
    ...RESULTS.references.map(referenceColumn),
  ];
  const rows = found(RESULTS.standings, (row) => [row.name]);
  fill($("marks"), rows.length > 0 ? pagedTable("marks", columns, rows, ENGINES_A_PAGE) : note("No engine here fits."));
}
