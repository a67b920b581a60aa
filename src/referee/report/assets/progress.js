// @ts-check
// A pairing's Elo as the games went by, its pairs, and in a test the LLR.
/* global $, Chart, DATA, RESULTS, count, el, fill, menu, named, note, offer, rangeOf, several, table */
/* exported drawProgress */

/** @typedef {[games: number, elo: number, margin: number, text: string, llr: [number, string] | null]} CurvePoint */
/** @typedef {{ engines: string[], pentanomial: number[], los: string, points: CurvePoint[] }} Curve */

const eloChart = new Chart($("elo-chart"), 150);
const llrChart = new Chart($("llr-chart"), 125);

/** @param {Curve} curve */
function drawPairs({ engines, pentanomial, los }) {
  const columns = ["0", "½", "1", "1½", "2"].map((heading, place) => ({ heading, cell: () => count(pentanomial[place]) }));
  const charted = DATA.history.length;
  fill($("pairs"),
    table([{ heading: "Points from a pair", cell: () => "Pairs", kind: "text" }, ...columns], [pentanomial]),
    note("The likelihood of superiority (LOS) of ", named(engines[0]), ` is ${los}. `,
      el("a", { href: "#terms" }, "What do these mean?")),
    charted < RESULTS.pairings && note(`Only ${charted} of ${count(RESULTS.pairings)} pairings are charted.`));
}

/**
 * Gives the figures after so many games, or with `null`, at the end.
 * @type {(curve: Curve, wanted: number | null) => void}
 */
function describePoint({ engines, points }, wanted) {
  const pointedAt = wanted === null ? undefined : points.find(([games]) => games >= wanted);
  const [games, , , elo, llr] = pointedAt ?? points[points.length - 1];
  fill(eloChart.caption, el("b", {}, `Elo ${elo}`), " for ", named(engines[0]), ` after ${several(games, "game")}`);
  fill(llrChart.caption, llr && [el("b", {}, `LLR ${llr[1]}`), ` for ${RESULTS.test?.hypotheses}`]);
  eloChart.mark(pointedAt ? games : null);
  llrChart.mark(pointedAt ? games : null);
}

/** @param {Curve} curve */
function drawCurve(curve) {
  const { points } = curve;
  const [lastGame] = points[points.length - 1];
  /** @param {number | null} games */
  const hover = (games) => describePoint(curve, games);
  /** @param {number} side */
  const edge = (side) => points.map(([games, elo, margin]) => [games, elo + side * margin]);
  const band = [...edge(1), ...edge(-1).reverse()];
  // The first few games swing so widely that they would flatten the rest.
  const settled = band.filter(([games]) => games >= lastGame / 8);
  eloChart.show({
    label: "Elo and its 95% interval, by games played",
    x: lastGame,
    y: rangeOf(settled.map(([, elo]) => elo)),
    lines: [["", edge(0)]],
    band,
    hover,
  });

  $("llr-chart").hidden = !RESULTS.test;
  if (RESULTS.test) {
    const { bounds } = RESULTS.test;
    const line = points.flatMap(([games, , , , llr]) => (llr ? [[games, llr[0]]] : []));
    llrChart.show({
      label: "Log-likelihood ratio, by games played",
      x: lastGame,
      y: rangeOf([...bounds, ...line.map(([, llr]) => llr)]),
      lines: [["", line]],
      bounds: bounds.map((llr, place) => [llr, `accept H${place}`]),
      hover,
    });
  }
  hover(null);
}

function drawProgress() {
  /** @type {Curve[]} */
  const curves = DATA.history;
  $("progress").hidden = curves.length === 0;
  if (curves.length === 0) return;
  const pairing = menu("pairing");
  offer(pairing, curves.map(({ engines }) => [JSON.stringify(engines), engines.join(" vs ")]));
  pairing.hidden = curves.length === 1;
  drawPairs(curves[pairing.selectedIndex]);
  drawCurve(curves[pairing.selectedIndex]);
}
