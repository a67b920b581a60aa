// @ts-check
// The rounds of a Swiss or a round robin, and the bracket of a knockout.
/* global $, SUMMARY, count, el, fill, isSought, listLink, named, note, offer, paged, several, sought, table */
/* exported drawRounds */

/**
 * One meeting of a round.
 * @typedef {object} Score
 * @property {string} engine
 * @property {string | null} opponent
 * @property {number[]} points
 * @property {number} games
 * @property {number} games_left
 * @property {number} tiebreak_pairs
 * @property {number} beans
 * @property {string | null} winner
 * @property {string | null} decided_by
 */

/** @typedef {{ format: string, planned_rounds: number, seeds: string[], rounds: Score[][] }} Stage */

/** A bracket shows this many rounds, which end in one tie. Its earlier rounds are a list. */
const BRACKET_ROUNDS = 4;
const MEETINGS_A_PAGE = 20;
/** @type {Record<string, string>} */
const FORMATS = { "swiss": "Swiss", "knockout": "Knockout", "round-robin": "Round robin" };

/** The round that the reader has chosen. Until then the latest is shown. */
let chosenRound = "";

/** @type {(stage: Stage, round: number) => string} */
function roundName({ format, planned_rounds: rounds }, round) {
  if (format !== "knockout") return `Round ${round + 1} of ${rounds}`;
  return ["Final", "Semi-finals", "Quarter-finals"][rounds - round - 1] ?? `Last ${count(2 ** (rounds - round))}`;
}

/** @type {(points: number) => string} */
const pointsText = (points) => (points % 1 === 0 ? count(points) : `${points < 1 ? "" : count(Math.floor(points))}½`);

/** @type {(score: Score) => string} */
function remark({ decided_by: decider, beans, games_left: left, tiebreak_pairs: pairs }) {
  /** @type {Record<string, string>} */
  const words = {
    bye: "bye",
    walkover: "walkover",
    beans: `won by ${several(Math.abs(beans), "bean")}`,
    seed: "won by the higher seed",
    result_before_ruling: "went on before a ruling",
  };
  const parts = [pairs > 0 && several(pairs, "further pair"), decider && words[decider], left > 0 && `${several(left, "game")} to play`];
  return parts.filter(Boolean).join(", ");
}

/** @type {(score: Score) => boolean} */
const hasSought = ({ engine, opponent }) => isSought(engine) || (opponent !== null && isSought(opponent));

/** @type {(meetings: Score[], name: string, rounds?: Map<Score, string>) => unknown} */
function meetingList(meetings, name, rounds) {
  /** @type {(side: number) => (score: Score) => unknown} */
  const seat = (side) => (score) => {
    const who = [score.engine, score.opponent][side];
    const hasWon = score.winner ? score.winner === who : score.games_left === 0 && score.points[side] > score.points[1 - side];
    return who === null ? "–" : el(hasWon ? "b" : "span", {}, named(who));
  };
  /** @param {Score} score */
  const result = (score) => {
    const { engine, opponent, points, games } = score;
    const text = points.slice(0, opponent === null ? 1 : 2).map(pointsText).join("–");
    return [games > 0 ? listLink({ engine, opponent }, text) : text, el("small", {}, remark(score))];
  };
  const columns = [
    rounds && ["Round", (/** @type {Score} */ score) => rounds.get(score), "text wraps"],
    ["Engine", seat(0), "text"], ["Opponent", seat(1), "text"], ["Points", result, "wraps"],
  ];
  /** @param {Score[]} page */
  const draw = (page) => el("div", { class: "scrolls" }, table(columns.filter(Boolean), page));
  return meetings.length > 0 ? paged(name, meetings, MEETINGS_A_PAGE, draw) : note("No meeting here fits.");
}

/** @type {(stage: Stage, score: Score | undefined, feeders: (Score | undefined)[]) => unknown} */
function tieCard(stage, score, feeders) {
  const names = score ? [score.engine, score.opponent] : feeders.map((tie) => tie?.winner);
  const seats = names.map((name, side) => el("div", { class: name && score?.winner === name ? "side won" : "side" },
    el("span", { class: "quiet" }, name ? stage.seeds.indexOf(name) + 1 : ""),
    name ? named(name) : el("span", { class: "quiet" }, score ? "bye" : "to be decided"),
    score && score.games > 0 && listLink({ engine: score.engine, opponent: score.opponent }, pointsText(score.points[side]))));
  return el("div", { class: "tie" }, seats, score?.opponent && el("small", { class: "quiet" }, remark(score)));
}

/** @type {(stage: Stage) => unknown} */
function bracket(stage) {
  const { rounds, planned_rounds: planned } = stage;
  const first = Math.max(planned - BRACKET_ROUNDS, 0);
  const columns = Array.from({ length: planned - first }, (_, place) => first + place).map((round) => {
    const ties = Array.from({ length: 2 ** (planned - round - 1) }, (_, tie) =>
      tieCard(stage, rounds[round]?.[tie], [0, 1].map((side) => rounds[round - 1]?.[2 * tie + side])));
    return el("div", {}, el("h3", {}, roundName(stage, round)), el("div", { class: "ties" }, ties));
  });
  return el("div", { class: "bracket" }, columns);
}

function drawRounds() {
  /** @type {Stage[]} */
  const stages = SUMMARY.stages ?? [];
  $("rounds").hidden = stages.length === 0;
  if (stages.length === 0) return;
  const views = stages.flatMap((stage, number) => {
    const prefix = stages.length > 1 ? `${number + 1}. ${FORMATS[stage.format]}: ` : "";
    const listed = stage.format === "knockout" ? Math.max(stage.planned_rounds - BRACKET_ROUNDS, 0) : Infinity;
    const lists = stage.rounds.slice(0, listed).map((meetings, round) => {
      const label = prefix + roundName(stage, round);
      return { key: `${number}.${round}`, label, meetings, draw: () => meetingList(meetings, `round ${number}.${round}`) };
    });
    const last = { key: `${number}`, label: `${prefix}Bracket`, draw: () => bracket(stage) };
    return stage.rounds.length > listed ? [...lists, last] : lists;
  });
  const view = views.find(({ key }) => key === chosenRound) ?? views[views.length - 1];
  const menu = /** @type {HTMLSelectElement} */ ($("round"));
  offer(menu, views.map(({ key, label }) => [key, label]), view.key);
  menu.onchange = () => {
    chosenRound = menu.value;
    drawRounds();
  };
  // A search shows an entrant's meetings in every round.
  const isSearch = sought() !== "";
  menu.hidden = isSearch;
  const all = new Map(stages.flatMap((stage, number) => stage.rounds.flatMap((meetings, round) => {
    const label = stages.length > 1 ? `${number + 1}.${round + 1}` : `${round + 1}`;
    return isSearch ? meetings.filter(hasSought).map((score) => /** @type {const} */ ([score, label])) : [];
  })));
  fill($("round-list"), isSearch ? meetingList([...all.keys()], "sought meetings", all) : view.draw());
}
