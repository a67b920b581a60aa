// @ts-check
// The top of the page: who is ahead, how far the match has come, and what a reader must know.
/* global $, DATA, RESULTS, count, el, fill, named, several */
/* exported drawHeader */

/** More repeated games than this share are worth a notice. */
const MANY_COPIES = 0.05;

function title() {
  if (RESULTS.title) return el("bdi", {}, RESULTS.title);
  if (RESULTS.duel) return [named(RESULTS.duel[0]), " vs ", named(RESULTS.duel[1])];
  return several(RESULTS.standings.length, "engine");
}

const headline = () => RESULTS.headline.map((piece) => ("name" in piece ? el("b", {}, named(piece.name)) : piece.words));

/** What the match was doing when it wrote this page. */
function liveText() {
  const { games, planned, state } = RESULTS;
  const time = new Date(DATA.written).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  const isShort = planned && planned.left > 0;
  const size = isShort && state.isPlanExact ? `${count(games)} of ${several(planned.games, "game")}` : several(games, "game");
  const left = isShort ? `, and ${state.isPlanExact ? "" : "about "}${count(planned.left)} left` : "";
  const played = `: ${size} played by ${time}${left}.`;
  if (DATA.stage === "running") return [el("b", { class: "alarm" }, "Live"), played, " This page updates itself."];
  if (DATA.stage === "waiting") return [el("b", {}, "Waiting for entries"), played, " This page updates itself."];
  if (state.isOver) return [el("b", {}, "Ended"), played];
  return [el("b", {}, "Stopped"), played, " It may be resumed."];
}

/** Several take one line between them, which unfolds. */
function leftOutNotice() {
  const lines = RESULTS.notes.leftOut;
  if (lines.length <= 1) return lines[0];
  return el("details", { id: "left-out" },
    el("summary", {}, `${count(lines.length)} entries were left out`),
    el("ul", {}, lines.map((line) => el("li", {}, line))));
}

/** Which of the match's games the page has, if not all. */
function coverageNotice() {
  const all = several(RESULTS.games, "game");
  if (DATA.analysis) {
    const analysed = Object.keys(DATA.analysis.games).length;
    if (analysed === RESULTS.games) return null;
    return `This analysis covers ${several(analysed, "game")}. The standings are those of the whole match, which has ${all}.`;
  }
  if (DATA.games.length === RESULTS.games) return null;
  return [
    `This page lists and replays ${count(DATA.games.length)} of the ${all}; its figures count them all. `,
    "To choose others, use ", el("code", {}, "gobeta report --html"), " with ", el("code", {}, "--replays all"),
    " or ", el("code", {}, "--replays 1-100,forfeits"), ".",
  ];
}

/** @param {string} section */
const seeWhy = (section) => el("a", { href: `#${section}` }, "See why");

function notices() {
  const { games, notes, picksShown, rulings, forfeitedGames } = RESULTS;
  const { copies } = DATA.figures;
  const all = [
    coverageNotice(),
    ...notes.roster,
    leftOutNotice(),
    ...notes.test,
    rulings.length > 0 && [`${several(rulings.length, "result")} set by a ruling. `, seeWhy("rulings")],
    copies > games * MANY_COPIES && `${several(copies, "game")} repeated an earlier one move for move, which narrows no interval.`,
    picksShown > 0 && `In ${several(picksShown, "game")}, p2 was shown p1's pick in the race.`,
  ];
  const forfeits = [`⚠ ${several(forfeitedGames, "game")} ended in a forfeit. `, seeWhy("forfeits")];
  return [
    forfeitedGames > 0 && el("li", { class: "notice alarm" }, forfeits),
    all.filter(Boolean).map((text) => el("li", { class: "notice" }, text)),
  ];
}

function drawHeader() {
  fill($("title"), title());
  document.title = `${$("title").textContent}: Sulus Aidi match report`;
  fill($("verdict"), headline(), RESULTS.noVerdict && ` ${RESULTS.noVerdict}`);
  fill($("test"), RESULTS.test?.line);
  $("live").hidden = DATA.stage === "report";
  fill($("live"), DATA.stage !== "report" && liveText());
  const [p1, draws, p2] = RESULTS.sides.results.map(count);
  fill($("totals"), `${several(RESULTS.games, "game")}: p1 won ${p1}, p2 won ${p2}, ${draws} drawn`);
  fill($("notices"), notices());
}
