// Unpacks a stored game into frames, one for each lap. The laps were worked out by gobeta's rules:
// all that happens here is that each step's changes are added to the board.

const CLAIM = 100;

/** Part 0 holds the steps that all games share, and each later part a block of games. */
function unpack(part) {
  if (!unpacked.has(part)) {
    const bytes = Uint8Array.from(atob(PACKED[part]), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    unpacked.set(part, new Response(stream).json());
  }
  return unpacked.get(part);
}

const isPick = (turn) => turn.startsWith("race");
const moverOf = (turn) => (isPick(turn) ? (turn === "race" ? "p1" : "p2") : turn);
const holesOf = (cells) =>
  cells.map((cell) => ({ beans: cell % CLAIM, owner: PLAYERS[Math.floor(cell / CLAIM) - 1] }));

/** The holes that a move starts from: for the second pick, both picks. */
function liftedBy(turn, hole) {
  const [, firstPick] = turn.split(":");
  return [...(firstPick ? [["p1", firstPick]] : []), [moverOf(turn), hole]];
}

/**
 * A game with its `frames`, and `ends`: for each number of moves played, the frame that shows it.
 * A frame has its `move` and `lap`, both counted from 1, and the move's number of `laps`.
 */
async function loadGame(game) {
  const [steps, block] = await Promise.all([unpack(0), unpack(1 + Math.floor(game.place / DATA.block))]);
  const stored = block[game.place % DATA.block];
  let { cells } = stored;
  const [frames, ends] = [[{ move: 0, lap: 0, laps: 0, holes: holesOf(cells), hands: [], played: [] }], [0]];
  stored.steps.forEach((places, index) => {
    const played = liftedBy(stored.turns[index], stored.moves[index]);
    // The first pick moves no bean, but has a frame all the same.
    const laps = places.length > 0 ? places.map((place) => steps[place]) : [{ changes: [], hands: [] }];
    laps.forEach(({ changes, hands }, lap) => {
      cells = cells.map((cell, hole) => cell + (changes[hole] ?? 0));
      frames.push({ move: index + 1, lap: lap + 1, laps: laps.length, holes: holesOf(cells), hands, played });
    });
    ends.push(frames.length - 1);
  });
  return { ...game, ...stored, frames, ends };
}

/** The position after some of a game's moves, in the protocol's notation. */
function notation(game, moves) {
  const counts = game.frames[game.ends[moves]].holes.map(({ beans, owner }) => beans + (owner ? "*" : ""));
  const played = game.played + game.turns.slice(0, moves).filter((turn) => !isPick(turn)).length;
  return `${counts.slice(0, HOLES / 2)}/${counts.slice(HOLES / 2)} ${game.turns[moves]} ${played}`;
}
