// @ts-check
// The rules of the match, and why a game ended, in words.
/* global DATA, ENDINGS, HOLES, isForfeit, several, signed */
/* exported rulesText, endText */

/**
 * @typedef {{ beans: number, owner?: string }} Hole
 * @typedef {object} Replay
 * @property {string} ending
 * @property {string} result
 * @property {string[]} turns Who is to move before each move, and at the end.
 * @property {{ holes: Hole[] }[]} frames
 * @property {number} played The turns before the engines took over.
 * @property {[number, number] | null} proof
 * @property {{ engine: string, player: string } | null} forfeit
 */

/** @type {Map<string, string>} */
const RULES = new Map([
  ["leftovers uncounted", "Beans left in unclaimed holes count for nobody."],
  ["leftovers owner", "Beans left in unclaimed holes go to the player on whose side they lie."],
  ["passing true", "A player with nothing to lift is skipped, and the game is over only when neither player can move."],
  ["first_turn_claims false", "The first turn from the full board claims nothing: a four is lifted and sown on."],
]);

/** The rules on which the sources differ, as this match has them. */
const rulesText = () => Object.entries(DATA.rules ?? {})
  .map(([rule, value]) => RULES.get(`${rule} ${value}`) ?? `The rule ${rule} is ${value}.`)
  .join(" ");

/** @type {(game: Replay) => string} */
function playedOut({ frames, turns, played }) {
  const { holes } = frames[frames.length - 1];
  /** @param {string} player */
  const isStuck = (player) => (player === "p1" ? holes.slice(0, HOLES / 2) : holes.slice(HOLES / 2))
    .every(({ beans, owner }) => beans === 0 || owner);
  const mover = turns[turns.length - 1];
  if (DATA.rules?.passing) {
    if (isStuck("p1") && isStuck("p2")) return "neither player could move";
  } else if (isStuck(mover)) {
    return `${mover} was to move and had nothing to lift`;
  }
  const length = played + turns.slice(0, -1).filter((turn) => !turn.startsWith("race")).length;
  return `no hole was claimed in ${several(length, "turn")}`;
}

/** @type {(game: Replay) => string} */
function endText(game) {
  if (isForfeit(game.ending)) {
    const offender = game.forfeit?.player ?? "a player";
    return `The game ended because ${offender} forfeited: ${ENDINGS[game.ending] ?? game.ending}.`;
  }
  if (game.ending === "adjudicated") {
    const [low, high] = game.proof?.map((beans) => signed(beans)) ?? [];
    const lead = low === high ? low : `from ${low} to ${high}`;
    const proved = game.proof ? `: with best play, p1's final lead is ${lead}` : "";
    return `The game ended because the referee proved its result${proved}.`;
  }
  return `The game ended because ${playedOut(game)}. ${RULES.get(`leftovers ${DATA.rules?.leftovers}`) ?? ""}`;
}
