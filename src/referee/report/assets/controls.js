// @ts-check
// The keys, buttons and menus.
/* global $, FILTER_MENUS, changeFilter, choices, closeReplay, drawOpenings, drawProgress, drawRounds, drawSought, el, field */
/* global fill, firstShown, menu, neighbours, openGame, remember, rememberSoon, setRunning, shown, shownAddress, step */
/* exported startControls */

/** @typedef {{ frames: unknown[], ends: number[] }} Stops */

/** The lists that a search narrows. */
const SOUGHT_LISTS = ["standings", "marks", "sought meetings", "versions"];

/** @param {number | undefined} number */
async function changeGame(number) {
  if (number === undefined) return;
  shown.addressed = true;
  await openGame(number);
  rememberSoon();
}

/** @type {(button: HTMLElement, text: string) => Promise<unknown>} */
async function copy(button, text) {
  const label = (button.dataset.label ??= button.innerText);
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page served without HTTPS has no clipboard of that kind.
    const holder = /** @type {HTMLInputElement} */ (el("input", { value: text, readonly: true }));
    button.after(holder);
    holder.select();
    const copied = document.execCommand("copy");
    holder.remove();
    button.focus();
    if (!copied) return prompt("Copy this:", text);
  }
  fill(button, "Copied");
  setTimeout(() => fill(button, label), 1200);
}

/** @type {(choose: (game: Stops, frame: number) => number) => () => void} */
const stepping = (choose) => () => step(choose);

/**
 * What each button does, by its id.
 * @type {Record<string, () => unknown>}
 */
const ACTIONS = {
  "first": stepping(() => 0),
  "last": stepping((game) => game.frames.length - 1),
  "lap-back": stepping((_, frame) => frame - 1),
  "lap-on": stepping((_, frame) => frame + 1),
  "turn-back": stepping((game, frame) => game.ends.findLast((end) => end < frame) ?? 0),
  "turn-on": stepping((game, frame) => game.ends.find((end) => end > frame) ?? frame),
  "run": () => shown.game && setRunning(shown.timer === null),
  "previous-game": () => changeGame(neighbours()[0]?.number),
  "next-game": () => changeGame(neighbours()[1]?.number),
  "close": closeReplay,
  "copy-fen": () => copy($("copy-fen"), field("fen").value),
  "copy-link": () => copy($("copy-link"), new URL(shownAddress(), location.href).href),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && $("replay").contains(target)) return closeReplay();
  // Elsewhere on the page, Home and End belong to the browser.
  const { top, bottom } = $("replay").getBoundingClientRect();
  if (top > innerHeight || bottom < 0 || target.matches("input, select, pre, .scrolls")) return;
  const unit = event.shiftKey ? "lap" : "turn";
  const id = {
    arrowleft: `${unit}-back`, arrowright: `${unit}-on`, home: "first", end: "last",
    k: "run", p: "previous-game", n: "next-game",
  }[event.key.toLowerCase()];
  if (!id) return;
  event.preventDefault();
  ACTIONS[id]();
}

function onSearch() {
  choices.search = field("search").value;
  for (const list of SOUGHT_LISTS) firstShown.delete(list);
  drawSought();
  remember();
}

function onRound() {
  choices.round = menu("round").value;
  drawRounds();
  remember();
}

function onOpeningOrder() {
  firstShown.delete("openings");
  drawOpenings();
}

/** @param {MouseEvent} event */
function onChip(event) {
  const key = /** @type {HTMLElement} */ (event.target).dataset.key;
  if (!key) return;
  $("filter-result").focus();
  changeFilter({ [key]: "" });
}

/** @param {SubmitEvent} event */
function onGameNumber(event) {
  event.preventDefault();
  changeGame(parseInt(field("game-number").value, 10) || 0);
  $("replay").focus({ preventScroll: true });
}

function startControls() {
  for (const [id, action] of Object.entries(ACTIONS)) $(id).onclick = action;
  for (const [key, cleared] of Object.entries(FILTER_MENUS)) {
    const select = menu(`filter-${key}`);
    select.onchange = () => changeFilter({ ...cleared, [key]: select.value });
  }
  $("chips").onclick = onChip;
  $("search").oninput = onSearch;
  $("round").onchange = onRound;
  $("pairing").onchange = drawProgress;
  $("opening-order").onchange = onOpeningOrder;
  $("fen").onfocus = () => field("fen").select();
  $("chooser").onsubmit = onGameNumber;
  addEventListener("keydown", onKey);
}
