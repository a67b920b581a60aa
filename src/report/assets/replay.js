// The replay: which frame is shown, what is said of it, and the keys, buttons and links that move it.

const LAP_MILLIS = 900;
/** No margin can be wider, whatever an engine reports. */
const MAX_MARGIN = 54;
const evalChart = new Chart($("eval-chart"), 160);
const shown = { game: null, frame: 0, timer: null, addressTimer: null };

/** The mover's evaluation at a move, counted from 0, as p1's expected margin in beans. */
function evaluation(game, index) {
  if (game.evals[index] === null) return null;
  const beans = Math.min(Math.max(game.evals[index] / 100, -MAX_MARGIN), MAX_MARGIN);
  return moverOf(game.turns[index]) === "p1" ? beans : -beans;
}

function outcomeText(game) {
  const [winner, score] = [winnerOf(game), [...game.score].sort((a, b) => b - a).join("–")];
  const who = winner ? [named(game[winner]), ` won as ${winner}`] : "Drawn";
  if (isForfeit(game.ending)) return [who, " by forfeit: ", endingText(game.ending)];
  return [who, game.ending === "adjudicated" ? ", as the solver proved for best play" : `, ${score}`];
}

function drawGame(game) {
  fill($("outcome"), outcomeText(game));
  fill($("evidence"), game.forfeit && forfeitCard(game.forfeit, false));
  fill($("moves"), game.moves.map((hole, index) => {
    const claims = game.frames[game.ends[index + 1]].hands.some((hand) => hand.claims);
    return el("button", {
      class: `${moverOf(game.turns[index])}${claims ? " claims" : ""}`,
      title: `Move ${index + 1}${claims ? ", a claim" : ""}`,
      tabindex: -1,
      onclick: () => step(() => game.ends[index + 1]),
    }, hole);
  }));
  const lines = PLAYERS.map((player) => [player, game.moves
    .map((_, index) => [index + 1, evaluation(game, index)])
    .filter(([move, beans]) => beans !== null && moverOf(game.turns[move - 1]) === player)]);
  fill(evalChart.caption, "p1's final lead in beans, as each engine expected", el("br", {}),
    lines.map(([player, points]) =>
      [el("span", { class: `key ${player}` }), named(game[player]), points.length === 0 && " (gave none)"]));
  evalChart.show({
    label: "Each engine's evaluation, by move",
    x: game.moves.length, y: rangeOf(lines.flatMap(([, points]) => points.map(([, beans]) => beans))),
    lines, click: (move) => step(() => game.ends[move]),
  });
  const place = GAMES.indexOf(findGame(game.number));
  [$("previous-game").disabled, $("next-game").disabled] = [place === 0, place === GAMES.length - 1];
}

function captionText(game, { move, lap, laps, hands, played }) {
  if (move === 0) {
    const next = isPick(game.turns[0]) ? "Each player picks a hole in secret for the race." : `${game.turns[0]} moves first.`;
    return [[el("b", {}, "The start."), ` ${next}`], "The arrows show the way that beans are sown."];
  }
  const [index, [mover, hole]] = [move - 1, played.at(-1)];
  const race = played.length === 2;
  const deed = race ? `the race, from holes ${played[0][1]} and ${hole}`
    : `${mover} ${isPick(game.turns[index]) ? "picks" : "plays"} hole ${hole}`;
  const [beans, depth] = [evaluation(game, index), game.depths[index]];
  const thought = [duration(game.times[index]), depth !== null && `depth ${depth}`,
    beans !== null && `expects ${signed(beans, 1)} for p1`].filter(Boolean).join(", ");
  return [
    [el("b", {}, `Move ${move}: ${deed}`), laps > 1 && ` · ${race ? "step" : "lap"} ${lap} of ${laps}`],
    hands.map((hand) => hand.text).join(" ") || "The pick stays where it is until p2 has picked too.",
    el("span", { class: "note" }, named(game[mover]), `: ${thought}`),
  ];
}

function drawSeat(game, frame, player) {
  const atEnd = frame === game.frames.at(-1);
  const claimed = sum(frame.holes.filter(({ owner }) => owner === player).map(({ beans }) => beans));
  const toMove = !atEnd && frame.lap === frame.laps && moverOf(game.turns[frame.move]) === player;
  const state = atEnd ? (winnerOf(game) === player && "won") : toMove && "to move";
  fill($(`seat-${player}`), tag(player), named(game[player]), el("span", { class: "quiet" }, state),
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
  PLAYERS.forEach((player) => drawSeat(game, frame, player));
  fill($("caption"), captionText(game, frame).map((line) => el("p", {}, line)));
  markMove(frame.move);
  const whole = frame.lap === frame.laps;
  $("fen").value = notation(game, whole ? frame.move : frame.move - 1);
  fill($("fen-label"), whole ? "The position" : "The position before this move");
}

function shownAddress() {
  const { move, lap, laps } = shown.game.frames[shown.frame];
  return address(shown.game.number, move, lap < laps && lap);
}

/** Shows the frame that `choose` gives for the game and its present frame. */
function step(choose, running = false) {
  if (!shown.game) return;
  if (!running) setRunning(false);
  showFrame(choose(shown.game, shown.frame));
  // Browsers refuse to change the address as fast as a held key repeats.
  clearTimeout(shown.addressTimer);
  const before = location.hash;
  shown.addressTimer = setTimeout(() => {
    if (shown.game && location.hash === before) history.replaceState(null, "", shownAddress());
  }, 200);
}

function setRunning(running) {
  clearInterval(shown.timer);
  const atEnd = () => shown.frame === shown.game.frames.length - 1;
  const tick = () => (atEnd() ? setRunning(false) : step((_, frame) => frame + 1, true));
  shown.timer = running ? setInterval(tick, LAP_MILLIS) : null;
  fill($("run"), running ? "Pause" : "Play");
  if (running) step((_, frame) => (atEnd() ? 0 : frame + 1), true);
}

async function openGame(number, move = 0, lap = 0) {
  setRunning(false);
  const listed = findGame(number);
  const game = listed && await loadGame(listed).catch(() => null);
  shown.game = game;
  $("game-number").value = number;
  [$("viewer").hidden, $("evidence").hidden, $("no-replay").hidden] = [!game, !game, Boolean(game)];
  if (!game) {
    const cause = listed ? "The replay cannot be unpacked: the page is damaged, or the browser too old."
      : GAMES.length === SUMMARY.games ? `This report has no game ${number}.`
      : `Game ${number} is not in this page. If it was played, make the page again with --replays ${number}.`;
    return fill($("no-replay"), cause);
  }
  drawGame(game);
  const end = game.ends[Math.min(move, game.moves.length)];
  const { laps } = game.frames[end];
  showFrame(lap > 0 && lap < laps ? end - laps + lap : end);
}

/** Opens the game that the address names. Says whether it names one. */
async function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const [game, move, lap] = ["game", "move", "lap"].map((key) => Math.max(parseInt(asked.get(key), 10) || 0, 0));
  if (!asked.has("game")) return false;
  $("replay").hidden = false;
  await openGame(game, move, lap);
  $("replay").scrollIntoView();
  if (!$("replay").contains(document.activeElement)) $("replay").focus({ preventScroll: true });
  return true;
}

function changeGame(by) {
  const game = GAMES[GAMES.indexOf(findGame(shown.game?.number)) + by];
  if (game) location.hash = address(game.number);
}

async function copy(button, text) {
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page served without HTTPS has no clipboard of that kind.
    const field = el("input", { value: text, readonly: true });
    button.after(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    if (!copied) return prompt("Copy this:", text);
  }
  fill(button, "Copied");
  setTimeout(() => fill(button, label), 1200);
}

/** What each button does, by its id. */
const ACTIONS = {
  "first": () => step(() => 0),
  "last": () => step((game) => game.frames.length - 1),
  "lap-back": () => step((_, frame) => frame - 1),
  "lap-on": () => step((_, frame) => frame + 1),
  "turn-back": () => step((game, frame) => game.ends.findLast((end) => end < frame) ?? 0),
  "turn-on": () => step((game, frame) => game.ends.find((end) => end > frame) ?? frame),
  "run": () => shown.game && setRunning(shown.timer === null),
  "previous-game": () => changeGame(-1),
  "next-game": () => changeGame(1),
  "copy-fen": () => copy($("copy-fen"), $("fen").value),
  "copy-link": () => copy($("copy-link"), new URL(shownAddress(), location.href).href),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, pre")) return;
  // Elsewhere on the page, Home and End belong to the browser.
  const { top, bottom } = $("replay").getBoundingClientRect();
  if (top > innerHeight || bottom < 0) return;
  const unit = event.shiftKey ? "lap" : "turn";
  const action = ACTIONS[{
    arrowleft: `${unit}-back`, arrowright: `${unit}-on`, home: "first", end: "last",
    k: "run", p: "previous-game", n: "next-game",
  }[event.key.toLowerCase()]];
  if (!action) return;
  event.preventDefault();
  action();
}

async function startReplay() {
  Object.entries(ACTIONS).forEach(([id, action]) => ($(id).onclick = action));
  $("fen").onfocus = () => $("fen").select();
  $("chooser").onsubmit = (event) => {
    event.preventDefault();
    location.hash = address(parseInt($("game-number").value, 10) || 0);
    $("replay").focus({ preventScroll: true });
  };
  $("primer").append(...DATA.primer.split(/\n\s*\n/).map((paragraph) => el("p", {}, paragraph)));
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  // A link to the address that the page already has would otherwise do nothing.
  addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && followAddress());
  if (!(await followAddress()) && GAMES.length > 0) await openGame(GAMES[0].number);
}
