// @ts-check
// The one sentence that says who is ahead, and claims no more than the games show.
/* global DATA, SUMMARY, count, el, named, percent, several, signed */
/* exported eloText, fittedText, isDuel, isFitted, isPerfect, ranked, verdict, winner */

/**
 * A row of the summary's standings.
 * @typedef {object} Row
 * @property {string} name
 * @property {number} games
 * @property {number} score
 * @property {number} rank Absent if the match has no result.
 * @property {string | null} tie_break
 * @property {{ elo: number, elo_margin: number, los: number, padded: boolean }} rating
 * @property {Fitted} fitted
 * @property {{ games: number, fitted: Fitted, is_present: boolean }[]} [versions]
 */

/** @typedef {{ elo: number, elo_margin: number, unrated: string | null }} Fitted */

/** More leaders than this are counted, and not named. */
const MAX_LEADERS = 4;

/** @type {(elo: number, margin: number) => string} */
const eloText = (elo, margin) => `${signed(elo)} ± ${margin.toFixed(0)}`;

/** Whether all the games are those of one pairing. */
const isDuel = () => SUMMARY.standings.length === 2 && !DATA.state.keepsGames;
/** Two engines have the Elo of their pairing, unless one is anchored. */
const isFitted = () => !isDuel() || SUMMARY.fit.anchors.length > 0;
/** Such a score has no Elo, but for that which the prior gives it. */
const isPerfect = (/** @type {Row} */ row) => row.score === 0 || row.score === 1;

/** @type {(row: { name: string, fitted: Fitted }) => string} */
function fittedText({ name, fitted: { elo, elo_margin: margin, unrated } }) {
  /** @type {{ name: string }[]} */
  const anchors = SUMMARY.fit.anchors;
  if (unrated) return "–";
  if (anchors.length === 0) return eloText(elo, margin);
  return `${signed(elo).replace("+", "")} ${anchors.some((anchor) => anchor.name === name) ? "(anchor)" : `± ${margin.toFixed(0)}`}`;
}

/** The standings from first place to last. */
function ranked() {
  /** @type {Row[]} */
  const rows = [...SUMMARY.standings];
  return rows.sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0) || Number(a.tie_break === "shared") - Number(b.tie_break === "shared"));
}

/** @param {Row[]} rows */
function duelVerdict([leader, second]) {
  if (isPerfect(leader)) {
    const games = leader.games === 1 ? "the only game" : `all ${count(leader.games)} games`;
    return [el("b", {}, named(leader.name), ` won ${games}`), ". A perfect score has no finite Elo."];
  }
  if (leader.fitted.unrated === "forfeits") return el("b", {}, "Every game was forfeited, so nobody is rated.");
  const { elo, elo_margin: margin, los, padded } = leader.rating;
  const state = los > 0.975 && !padded ? " is stronger" : " is ahead, but not for certain";
  const claim = leader.score > second.score ? [named(leader.name), state] : "The two are level";
  return [el("b", {}, claim), `: ${eloText(elo, margin)} Elo, likelihood of superiority ${percent(los)}.`];
}

/** @param {Row[]} level */
function tieVerdict(level) {
  const names = level.map(({ name }, place) => [place === 0 ? "" : place < level.length - 1 ? ", " : " and ", named(name)]);
  const who = level.length > MAX_LEADERS ? several(level.length, "engine") : names;
  const first = level[1].rank > 1 ? [named(level[0].name), DATA.state.isOver ? " won" : " is first", " on the tie-breaks."] : "First place is shared.";
  return [el("b", {}, who, " are tied at the top"), ". ", first];
}

/** Who won a match that is over, if its games put anyone first. */
function winner() {
  const first = ranked().filter((row) => row.rank === 1);
  if (DATA.notes.noVerdict || SUMMARY.sprt || (SUMMARY.fit.ranked_by === "score" && SUMMARY.fit.groups.length > 1)) return null;
  return first.length === 1 ? el("b", {}, " ", named(first[0].name), " won.") : " First place is shared.";
}

function verdict() {
  if (SUMMARY.games === 0) return "No game has been played yet.";
  if (DATA.notes.noVerdict) return el("b", {}, DATA.notes.noVerdict);
  const rows = ranked();
  if (isDuel()) return duelVerdict(rows);
  const behind = rows.findIndex((row, place) => place > 0 && !row.tie_break);
  if (behind !== 1) return tieVerdict(behind < 0 ? rows : rows.slice(0, behind));
  const [leader] = rows;
  const score = percent(leader.score);
  if (SUMMARY.fit.ranked_by === "score" && SUMMARY.fit.groups.length > 1) {
    return [el("b", {}, named(leader.name), " has the best score"), `, ${score}, but some engines cannot be compared.`];
  }
  const isRated = SUMMARY.fit.ranked_by === "rating" && !leader.fitted.unrated;
  return [el("b", {}, named(leader.name), DATA.state.isOver ? " won" : " leads"), isRated && `, rated ${fittedText(leader)}`, `, scoring ${score}.`];
}
