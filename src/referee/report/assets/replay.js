// The replay: which frame is shown, and what is said of it.

const LAP_MILLIS = 900;
/** No margin can be wider, whatever an engine reports. */
const MAX_MARGIN = 54;
const evalChart = new Chart($("eval-chart"), 160);
/** The page opens on a game, but its address names one only once the reader has chosen or moved it. */
const shown = {
  /** @type {number | null} */
  number: null,
  game: null,
  frame: 0,
  timer: null,
  addressed: false,
};

/** The mover's evaluation at a move, counted from 0, as p1's expected margin in beans. */
function evaluation(game, index) {
  if (game.evals[index] === null) return null;
  const beans = Math.min(Math.max(game.evals[index] / 100, -MAX_MARGIN), MAX_MARGIN);
  return moverOf(game.turns[index]) === "p1" ? beans : -beans;
}

/** The chances that the mover gave at a move, if it gave any. */
function chancesText(game, index) {
  const wdl = game.wdl[index] ?? [];
  if (sum(wdl) === 0) return null;
  const [own, draw, other] = wdl.map((part) => `${Math.round(100 * part / sum(wdl))}%`);
  const [p1, p2] = moverOf(game.turns[index]) === "p1" ? [own, other] : [other, own];
  return `chances ${p1} for p1, ${draw} a draw, ${p2} for p2`;
}

function outcomeText(game) {
  const winner = winnerOf(game);
  const score = [...game.score].sort((a, b) => b - a).join("–");
  const who = winner ? [seatName(game.seats[winner]), ` won as ${winner}`] : "Drawn";
  const ruling = rulingOn(game.number);
  if (ruling) return [who, " by a ruling: ", el("bdi", {}, ruling.why), ` (as played: ${RESULT_WORDS[ruling.original]})`];
  if (isForfeit(game.ending)) return [who, " by forfeit: ", endingText(game.ending)];
  return [who, game.ending === "adjudicated" ? ", as the solver proved for best play" : `, ${score}`];
}

/** A mistake's button shows the choice that was to be made, and any other shows what the move did. */
function moveButton(game, number) {
  const claims = game.frames[game.ends[number]].hands.some((hand) => hand.claims);
  const isMistake = mistakeAt(game, number) !== undefined;
  return el("button", {
    class: [moverOf(game.turns[number - 1]), claims && "claims", isMistake && "mistake"].filter(Boolean).join(" "),
    title: [`Move ${number}`, claims && "a claim", isMistake && "a mistake"].filter(Boolean).join(", "),
    tabindex: -1,
    onclick: () => showOnBoard(isMistake ? number - 1 : number),
  }, game.moves[number - 1]);
}

function drawGame(game) {
  fill($("outcome"), outcomeText(game));
  fill($("why"), endText(game), game.pickShown && " In the race, p2 was shown p1's pick before making its own.");
  fill($("evidence"), game.forfeit && forfeitCard(game.forfeit, false));
  fill($("moves"), game.moves.map((_, index) => moveButton(game, index + 1)));
  const lines = PLAYERS.map((player) => [player, game.moves
    .map((_, index) => [index + 1, evaluation(game, index)])
    .filter(([move, beans]) => beans !== null && moverOf(game.turns[move - 1]) === player)]);
  fill(evalChart.caption, "p1's final lead in beans, as each engine expected",
    lines.map(([player, points]) =>
      el("div", {}, el("span", { class: `key ${player}` }), seatName(game.seats[player]), points.length === 0 && " (gave none)")));
  evalChart.show({
    label: "Each engine's evaluation, by move",
    x: game.moves.length, y: rangeOf(lines.flatMap(([, points]) => points.map(([, beans]) => beans))),
    lines, click: showOnBoard,
  });
  drawScores(game);
}

function captionText(game, { move, lap, laps, hands, played }) {
  if (move === 0) {
    const picks = game.pickShown ? "Each player picks a hole for the race, and p2 sees p1's pick."
      : "Each player picks a hole in secret for the race.";
    const next = isPick(game.turns[0]) ? picks : `${game.turns[0]} moves first.`;
    return [[el("b", {}, "The start."), ` ${next}`], "The arrows show the way that beans are sown."];
  }
  const [index, [mover, hole]] = [move - 1, played.at(-1)];
  const race = played.length === 2;
  const deed = race ? `the race, from holes ${played[0][1]} and ${hole}`
    : `${mover} ${isPick(game.turns[index]) ? "picks" : "plays"} hole ${hole}`;
  const [beans, depth] = [evaluation(game, index), game.depths[index]];
  const thought = [duration(game.times[index]), depth !== null && `depth ${depth}`,
    beans !== null && `expects ${signed(beans, 1)} for p1`, chancesText(game, index)].filter(Boolean).join(", ");
  const isLast = move === game.moves.length;
  const movesAgain = !isLast && !isPick(game.turns[index]) && game.turns[move] === mover;
  const sequel = isLast ? endText(game) : movesAgain && `The other player has nothing to lift, so ${mover} moves again.`;
  const waiting = game.pickShown ? "p2 is shown this pick before making its own." : "The pick stays hidden until p2 has picked too.";
  return [
    [el("b", {}, `Move ${move}: ${deed}`), laps > 1 && ` · ${race ? "step" : "lap"} ${lap} of ${laps}`],
    hands.map((hand) => hand.text).join(" ") || waiting,
    lap === laps && sequel,
    el("span", { class: "note" }, seatName(game.seats[mover]), `: ${thought}`),
  ];
}

function drawSeat(game, frame, player) {
  const atEnd = frame === game.frames.at(-1);
  const claimed = sum(frame.holes.filter(({ owner }) => owner === player).map(({ beans }) => beans));
  const toMove = !atEnd && frame.lap === frame.laps && moverOf(game.turns[frame.move]) === player;
  const state = atEnd ? (winnerOf(game) === player && "won") : toMove && "to move";
  fill($(`seat-${player}`), tag(player), seatName(game.seats[player]), el("span", { class: "quiet" }, state),
    el("span", { class: "score" }, el("b", {}, atEnd ? game.score[PLAYERS.indexOf(player)] : claimed), " beans"));
}

function markMove(move) {
  const list = $("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const button = list.children[move - 1];
  button?.setAttribute("aria-current", "step");
  list.scrollTop = button ? button.offsetTop - list.clientHeight / 2 : 0;
  evalChart.mark(move);
}

function showFrame(place) {
  const { game } = shown;
  shown.frame = Math.min(Math.max(place, 0), game.frames.length - 1);
  const frame = game.frames[shown.frame];
  drawBoard(frame);
  drawAdvice(game, frame);
  PLAYERS.forEach((player) => drawSeat(game, frame, player));
  fill($("caption"), captionText(game, frame).map((line) => el("p", {}, line)));
  markMove(frame.move);
  const whole = frame.lap === frame.laps;
  $("fen").value = notation(game, whole ? frame.move : frame.move - 1);
  fill($("fen-label"), whole ? "The position" : "The position before this move");
}

function shownAddress() {
  const { move, lap, laps } = shown.game?.frames[shown.frame] ?? {};
  return address(filter, shown.number, move, lap < laps ? lap : 0);
}

/** Shows the frame that `choose` gives for the game and its present frame. */
function step(choose, running = false) {
  if (!shown.game) return;
  if (!running) setRunning(false);
  showFrame(choose(shown.game, shown.frame));
  shown.addressed = true;
  rememberSoon();
}

/** Shows the position after so many moves. */
const showMove = (move) => step((game) => game.ends[move]);

/** The same, for a click that may be far from the board. */
function showOnBoard(move) {
  showMove(move);
  $("board").scrollIntoView({ block: "nearest" });
}

function setRunning(running) {
  clearInterval(shown.timer);
  const atEnd = () => shown.frame === shown.game.frames.length - 1;
  const tick = () => (atEnd() ? setRunning(false) : step((_, frame) => frame + 1, true));
  shown.timer = running ? setInterval(tick, LAP_MILLIS) : null;
  fill($("run"), running ? "Pause" : "Play");
  if (running) step((_, frame) => (atEnd() ? 0 : frame + 1), true);
}

/** The games before and after the one shown, in the filtered list. */
const neighbours = () =>
  [listed.findLast(({ number }) => number < shown.number), listed.find(({ number }) => number > shown.number)];

function drawChooser() {
  neighbours().forEach((game, side) => setEnabled($(side === 0 ? "previous-game" : "next-game"), Boolean(game)));
  const place = listed.findIndex(({ number }) => number === shown.number);
  fill($("place"), listed.length < games.length &&
    (place < 0 ? "not in the filtered list" : `${count(place + 1)} of ${count(listed.length)} filtered`));
}

function whyNoReplay(number) {
  if (findGame(number)) return "The replay cannot be unpacked: the page is damaged, or the browser too old.";
  if (games.length === RESULTS.games) return `This report has no game ${number}.`;
  const command = DATA.analysis ? `gobeta analyse --games ${number}` : `gobeta report --replays ${number}`;
  return `Game ${number} is not in this page. If it was played, make a page of it with ${command}.`;
}

async function openGame(number, move = 0, lap = 0) {
  setRunning(false);
  shown.number = number;
  shown.game = null;
  $("game-number").value = number;
  drawChooser();
  const row = findGame(number);
  const game = row && await loadGame(row).catch(() => null);
  if (shown.number !== number) return;
  shown.game = game;
  $("viewer").hidden = !game;
  $("evidence").hidden = !game;
  $("no-replay").hidden = Boolean(game);
  if (!game) return fill($("no-replay"), whyNoReplay(number));
  drawGame(game);
  const end = game.ends[Math.min(move, game.moves.length)];
  const { laps } = game.frames[end];
  showFrame(lap > 0 && lap < laps ? end - laps + lap : end);
}

/** New data has come. The replay is left as it is, unless its own game has changed. */
function updateReplay(hasChanged) {
  const { move, lap } = shown.game?.frames[shown.frame] ?? {};
  if (hasChanged) openGame(shown.number, move, lap);
  else if (shown.number === null && listed.length > 0) openGame(listed[0].number);
  else drawChooser();
}
