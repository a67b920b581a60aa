#!/usr/bin/env node
// A bot for Sulus Aidi: the rules, a shallow search and the UGI protocol.
//
// To make it stronger, start with `evaluate`. Holes are 0 to 17 in here, and 1 to 18 in the
// protocol. Player 0 is p1, whose side is the first nine holes.

import { createInterface } from "node:readline";

const NAME = "JavaScript starter";
const MAX_DEPTH = 4;

const SIDE = 9;
const HOLES = 18;
const MAX_LAPS = 1000;
const MAX_TURNS_UNCLAIMED = 200;
const START = "3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 race 0";

// ======================== IMPROVE THIS FUNCTION ========================
/**
 * Guesses by how many beans the player to move will win.
 * @param {Position} position
 */
function evaluate(position) {
  return lead(position);
}

// The rules

/**
 * @typedef {object} Position
 * @property {number[]} beans
 * @property {number[]} claims The claimed holes. Each belongs to the player from the other side.
 * @property {number} mover
 * @property {number} played
 * @property {boolean} [racing]
 * @property {number} [pick] p1's pick in the race, if it is made and not sealed
 */

/** @param {number} hole */
function sideOf(hole) {
  return hole < SIDE ? 0 : 1;
}

/**
 * The legal holes. There are none when the game is over.
 * @param {Position} position
 */
function legalMoves({ beans, claims, mover, played }) {
  if (played >= MAX_TURNS_UNCLAIMED && claims.length === 0) return [];
  const moves = [];
  for (let hole = mover * SIDE; hole < (mover + 1) * SIDE; hole++) {
    if (beans[hole] > 0 && !claims.includes(hole)) moves.push(hole);
  }
  return moves;
}

/**
 * The beans in the mover's claims, less those in the opponent's.
 * @param {Position} position
 */
function lead({ beans, claims, mover }) {
  return claims.reduce((sum, hole) => sum + (sideOf(hole) === mover ? -1 : 1) * beans[hole], 0);
}

/**
 * The position after a legal move.
 * @param {Position} position
 * @param {number} hole
 * @returns {Position}
 */
function play(position, hole) {
  if (!position.racing) return sow(position, hole);
  if (position.mover === 0) return { ...position, mover: 1, pick: hole };
  if (position.pick === undefined) throw new Error("no move can follow a sealed pick");
  return race(position, [position.pick, hole]);
}

/**
 * @param {Position} position
 * @param {number} hole
 */
function sow({ beans: [...beans], claims, mover, played }, hole) {
  for (let lap = 0; lap < MAX_LAPS; lap++) {
    let hand = beans[hole];
    beans[hole] = 0;
    for (; hand > 0; hand--) {
      hole = (hole + 1) % HOLES;
      beans[hole]++;
    }
    if (beans[hole] === 1 || claims.includes(hole)) break;
    if (beans[hole] === 4 && sideOf(hole) !== mover) {
      claims = [...claims, hole];
      break;
    }
  }
  return { beans, claims, mover: 1 - mover, played: played + 1 };
}

/**
 * Sows both picks in step. Whoever stops first takes the first turn.
 * @param {Position} position
 * @param {number[]} picks
 */
function race({ beans: [...beans], claims }, picks) {
  const hands = picks.map((at) => ({ at, held: beans[at], laps: 1 }));
  for (const pick of picks) beans[pick] = 0;
  const stopped = [];
  while (stopped.length < 2) {
    for (const [player, hand] of hands.entries()) {
      if (hand.held === 0) continue;
      hand.at = (hand.at + 1) % HOLES;
      beans[hand.at]++;
      hand.held--;
      if (hand.held > 0) continue;
      if (beans[hand.at] === 1 || hand.laps === MAX_LAPS) {
        stopped.push(player);
      } else {
        hand.held = beans[hand.at];
        beans[hand.at] = 0;
        hand.laps++;
      }
    }
  }
  return { beans, claims, mover: stopped[0], played: 0 };
}

/**
 * Counts the ways to play `depth` moves, which tests the rules.
 * @param {Position} position
 * @param {number} depth
 * @returns {number}
 */
function perft(position, depth) {
  if (depth <= 0) return 1;
  const counts = legalMoves(position).map((hole) => perft(play(position, hole), depth - 1));
  return counts.reduce((sum, count) => sum + count, 0);
}

// The search

/**
 * The position's value for its mover, by negamax with alpha-beta. It is void past the deadline.
 * @param {Position} position
 * @param {number} depth
 * @param {number} alpha
 * @param {number} beta
 * @param {number} deadline
 * @returns {number}
 */
function search(position, depth, alpha, beta, deadline) {
  const moves = legalMoves(position);
  if (moves.length === 0) return lead(position);
  if (depth === 0 || performance.now() > deadline) return evaluate(position);
  for (const hole of moves) {
    alpha = Math.max(alpha, -search(play(position, hole), depth - 1, -beta, -alpha, deadline));
    if (alpha >= beta) break;
  }
  return alpha;
}

/**
 * Searches one turn deeper at a time, and returns the last finished choice.
 * @param {Position} position
 * @param {number} maxDepth
 * @param {number} deadline
 */
function choose(position, maxDepth, deadline) {
  const moves = legalMoves(position);
  if (position.racing) return moves[Math.floor(Math.random() * moves.length)];
  let choice = moves[0];
  for (let depth = 1; depth <= maxDepth; depth++) {
    let [best, alpha] = [choice, -Infinity];
    for (const hole of moves) {
      const value = -search(play(position, hole), depth - 1, -Infinity, -alpha, deadline);
      if (value > alpha) [best, alpha] = [hole, value];
    }
    if (depth > 1 && performance.now() > deadline) break;
    choice = best;
    console.log(`info depth ${depth} score cp ${Math.round(100 * alpha)} pv ${choice + 1}`);
  }
  return choice;
}

// The protocol

/**
 * Reads what follows `position`: `startpos` or `fen F`, and any `moves`.
 * @param {string[]} words
 */
function readPosition(words) {
  const end = words.includes("moves") ? words.indexOf("moves") : words.length;
  const [board, turn, played] = words.includes("startpos") ? START.split(" ") : words.slice(1, end);
  const counts = board.split(/[,/]/);
  /** @type {Position} */
  let position = {
    beans: counts.map((count) => parseInt(count, 10)),
    claims: [...counts.keys()].filter((hole) => counts[hole].endsWith("*")),
    mover: turn === "p1" || turn === "race" ? 0 : 1,
    played: Number(played ?? 0),
    racing: turn.startsWith("race"),
    pick: /^race:\d+$/.test(turn) ? Number(turn.slice("race:".length)) - 1 : undefined,
  };
  for (const word of words.slice(end)) {
    if (word === "?") {
      position = { ...position, mover: 1 };
    } else if (word !== "moves") {
      const hole = Number(word) - 1;
      if (!legalMoves(position).includes(hole)) throw new Error(`${word} is not a legal move`);
      position = play(position, hole);
    }
  }
  return position;
}

/**
 * Answers `go`, within half of a movetime and a twentieth of a clock.
 * @param {Position} position
 * @param {string[]} words
 */
function go(position, words) {
  /** @param {string} name */
  const limit = (name) =>
    words.includes(name) ? Number(words[words.indexOf(name) + 1]) : Infinity;
  if (legalMoves(position).length === 0) return "none";
  const millis = Math.min(limit("movetime") / 2, limit(`p${position.mover + 1}time`) / 20);
  return choose(position, Math.min(limit("depth"), MAX_DEPTH), performance.now() + millis) + 1;
}

/**
 * Answers a runner that does not know the rules, such as cutegames.
 * @param {Position} position
 * @param {string} question
 */
function query(position, question) {
  const over = legalMoves(position).length === 0;
  if (question === "p1turn") return position.mover === 0;
  if (question === "gameover") return over;
  if (question !== "result" || !over) return "none";
  if (lead(position) === 0) return "draw";
  return lead(position) > 0 === (position.mover === 0) ? "p1win" : "p2win";
}

/** Answers commands until `quit`, and passes over those that we do not know. */
async function main() {
  let position = readPosition(["startpos"]);
  for await (const line of createInterface({ input: process.stdin })) {
    const [command, ...words] = line.trim().split(/\s+/);
    if (command === "ugi") console.log(`id name ${NAME}\nugiok`);
    else if (command === "isready") console.log("readyok");
    else if (command === "position") position = readPosition(words);
    else if (command === "go") console.log(`bestmove ${go(position, words)}`);
    else if (command === "query") console.log(`response ${query(position, words[0])}`);
    else if (command === "perft") console.log(`response ${perft(position, Number(words.at(-1)))}`);
    else if (command === "quit") break;
  }
  process.stdin.destroy();
}

await main();
