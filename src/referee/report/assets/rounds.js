// @ts-check
// The rounds of each stage, as lists or as a bracket.
/* global $, RESULTS, choices, el, fill, found, isSearching, listLink, menu, named, note, offer, pagedTable, several */
/* exported drawRounds */

/** @typedef {{ meeting: Meeting, round: string }} PlacedMeeting */
/** @typedef {{ key: string, label: string, draw: () => unknown }} Sheet One choice of the menu of rounds. */

/** A bracket shows this many rounds, which end in one tie. Its earlier rounds are lists. */
const BRACKET_ROUNDS = 4;
const MEETINGS_A_PAGE = 20;

/** @param {string} words */
const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);
/** @param {Meeting} meeting */
const namesIn = ({ engine, opponent }) => (opponent === null ? [engine] : [engine, opponent]);

/** @param {Meeting} meeting */
function remark({ decided_by: decider, beans, games_left: left, tiebreak_pairs: pairs }) {
  /** @type {Record<string, string>} */
  const words = {
    bye: "bye",
    walkover: "walkover",
    beans: `won by ${several(Math.abs(beans), "bean")}`,
    seed: "won by the higher seed",
    result_before_ruling: "went on before a ruling",
    nobody: "nobody goes on",
  };
  const parts = [pairs > 0 && several(pairs, "further pair"), decider && words[decider], left > 0 && `${several(left, "game")} to play`];
  return parts.filter(Boolean).join(", ");
}

/**
 * The same two may have met in another round, so the link has the numbers of the games.
 * @type {(meeting: Meeting, text: unknown) => unknown}
 */
function meetingLink({ engine, opponent, game_range: range }, text) {
  if (!range || opponent === null) return text;
  return listLink({ engine, opponent, games: range.join("-") }, text);
}

/** @type {(meeting: Meeting, side: number) => unknown} */
function sideOf(meeting, side) {
  const name = namesIn(meeting)[side];
  if (name === undefined) return "–";
  const { winner, points, games_left: left, tie } = meeting;
  const hasWon = tie === undefined ? left === 0 && points[side] > points[1 - side] : winner === name;
  return el(hasWon ? "b" : "span", {}, named(name));
}

/** @type {(name: string, meetings: PlacedMeeting[]) => unknown} */
function meetingList(name, meetings) {
  if (meetings.length === 0) return note("No meeting here fits.");
  /** @param {PlacedMeeting} placed */
  function points({ meeting }) {
    const text = meeting.points.slice(0, namesIn(meeting).length).join("–");
    return [el("span", { class: "whole" }, meetingLink(meeting, text)), el("small", {}, remark(meeting))];
  }
  /** @type {(Column<PlacedMeeting> | false)[]} */
  const columns = [
    isSearching() && { heading: "Round", cell: ({ round }) => round, kind: "text" },
    { heading: "Engine", cell: ({ meeting }) => sideOf(meeting, 0), kind: "text" },
    { heading: "Opponent", cell: ({ meeting }) => sideOf(meeting, 1), kind: "text" },
    { heading: "Points", cell: points, kind: "wraps" },
  ];
  return pagedTable(name, columns, meetings, MEETINGS_A_PAGE);
}

/** @type {(stage: Stage, name: string, hasWon: boolean, points: unknown) => unknown} */
const bracketSeat = (stage, name, hasWon, points) =>
  el("div", { class: hasWon ? "side won" : "side" },
    el("span", { class: "quiet" }, stage.seeds.indexOf(name) + 1), named(name), points);
/** @param {string} words */
const emptySeat = (words) => el("div", { class: "side quiet" }, el("span", {}), words);
/** @type {(stage: Stage, round: number, tie: number) => Meeting | undefined} */
const tieOf = (stage, round, tie) => stage.rounds[round]?.find((meeting) => meeting.tie === tie);

/** @type {(stage: Stage, meeting: Meeting) => unknown} */
function pairedTie(stage, meeting) {
  const seats = namesIn(meeting).map((name, side) =>
    bracketSeat(stage, name, meeting.winner === name, meeting.game_range && meetingLink(meeting, meeting.points[side])));
  if (meeting.opponent === null) return [seats, emptySeat(remark(meeting))];
  return [seats, el("small", { class: "quiet" }, remark(meeting))];
}

/**
 * It shows those who have come through the two ties before it.
 * @type {(stage: Stage, round: number, tie: number) => unknown}
 */
function unpairedTie(stage, round, tie) {
  const isPast = round < stage.rounds.length || RESULTS.state.isOver;
  return [2 * tie, 2 * tie + 1].map((feeder) => {
    const winner = tieOf(stage, round - 1, feeder)?.winner;
    return winner ? bracketSeat(stage, winner, false, null) : emptySeat(isPast ? "nobody" : "to be decided");
  });
}

/** @type {(stage: Stage, firstRound: number) => unknown} */
function bracket(stage, firstRound) {
  const names = stage.round_names;
  const columns = [];
  for (let round = firstRound; round < names.length; round++) {
    const ties = [];
    for (let tie = 0; tie < 2 ** (names.length - round - 1); tie++) {
      const meeting = tieOf(stage, round, tie);
      ties.push(el("div", { class: "tie" }, meeting ? pairedTie(stage, meeting) : unpairedTie(stage, round, tie)));
    }
    columns.push(el("div", {}, el("h3", {}, capitalised(names[round])), el("div", { class: "ties" }, ties)));
  }
  return el("div", { class: "bracket" }, columns);
}

/** @type {(stage: Stage, place: number) => Sheet[]} */
function sheetsOf(stage, place) {
  const number = place + 1;
  const prefix = RESULTS.stages.length > 1 ? `${number}. ${capitalised(stage.format)}: ` : "";
  const planned = stage.round_names.length;
  const lists = stage.is_bracket ? Math.max(planned - BRACKET_ROUNDS, 0) : planned;
  const sheets = stage.rounds.slice(0, lists).map((meetings, round) => {
    const key = `${number}.${round + 1}`;
    const label = prefix + capitalised(stage.round_names[round]) + (stage.is_bracket ? "" : ` of ${planned}`);
    return { key, label, draw: () => meetingList(`round ${key}`, meetings.map((meeting) => ({ meeting, round: key }))) };
  });
  if (stage.rounds.length > lists) {
    sheets.push({ key: String(number), label: `${prefix}Bracket`, draw: () => bracket(stage, lists) });
  }
  return sheets;
}

/** A search shows an entrant's meetings in every round. */
function soughtMeetings() {
  /** @type {PlacedMeeting[]} */
  const all = [];
  for (const [place, stage] of RESULTS.stages.entries()) {
    const prefix = RESULTS.stages.length > 1 ? `${place + 1}.` : "";
    for (const [round, meetings] of stage.rounds.entries()) {
      all.push(...meetings.map((meeting) => ({ meeting, round: `${prefix}${round + 1}` })));
    }
  }
  return found(all, ({ meeting }) => namesIn(meeting));
}

function drawRounds() {
  const sheets = RESULTS.stages.flatMap(sheetsOf);
  $("rounds").hidden = sheets.length === 0;
  if (sheets.length === 0) return;
  const sheet = sheets.find(({ key }) => key === choices.round) ?? sheets[sheets.length - 1];
  offer(menu("round"), sheets.map(({ key, label }) => [key, label]), sheet.key);
  $("round").hidden = isSearching();
  fill($("round-list"), isSearching() ? meetingList("sought meetings", soughtMeetings()) : sheet.draw());
}
