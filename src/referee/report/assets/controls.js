// @ts-check
// The keys, buttons, menus and links that move the replay and the list of games.
/* global $, address, drawChooser, el, fill, filter, filterOf, firstShown, gameOf, goTo, listGames, listed */
/* global neighbours, openGame, setRunning, shown, shownAddress, step, writeAddress */
/* exported startReplay */

/** @typedef {{ frames: unknown[], ends: number[] }} Stops */

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ ($(id));

/**
 * Lists other games. The replay stays on its game if that is among them.
 * @param {Filter} changes
 */
async function changeFilter(changes) {
  const before = address(filter);
  if (address(Object.assign(filter, changes)) !== before) {
    firstShown.delete("games");
    listGames();
  }
  drawChooser();
  if (listed.length === 0 || listed.some(({ number }) => number === shown.number)) return;
  shown.addressed = false;
  await openGame(listed[0].number);
}

/** Puts the focus on the link of the game that was shown, or else on the list. */
function closeReplay() {
  setRunning(false);
  shown.addressed = false;
  writeAddress(0);
  const place = listed.findIndex(({ number }) => number === shown.number);
  if (place >= 0) firstShown.set("games", place);
  listGames();
  goTo(byId("games"));
  $(`game-${shown.number}`)?.focus();
}

/** @param {string} [from] The address that the reader comes from. */
async function followAddress(from = location.href) {
  const [game, list] = [gameOf(location.href), filterOf(location.href)];
  const isSameList = address(list) === address(filter);
  if (game) {
    const opened = Promise.all([changeFilter(list), openGame(game[0], game[1], game[2])]);
    shown.addressed = true;
    byId("replay").hidden = false;
    await opened;
    goTo(byId("replay"));
  } else if (gameOf(from) && isSameList) {
    closeReplay();
  } else {
    shown.addressed = false;
    await changeFilter(list);
    const section = address(list) === "#" ? $(location.hash.slice(1)) : byId("games");
    if (section) goTo(section);
  }
}

/** @param {number | undefined} number */
async function changeGame(number) {
  if (number === undefined) return;
  shown.addressed = true;
  await openGame(number);
  writeAddress();
  // What had the focus may have gone with the last game.
  if (document.activeElement === document.body) byId("replay").focus({ preventScroll: true });
}

/** @type {(button: HTMLElement, text: string) => Promise<unknown>} */
async function copy(button, text) {
  const label = (button.dataset.label ??= button.innerText);
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page served without HTTPS has no clipboard of that kind.
    const field = el("input", { value: text, readonly: true });
    button.after(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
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
  "copy-fen": () => copy(byId("copy-fen"), byId("fen").value),
  "copy-link": () => copy(byId("copy-link"), new URL(shownAddress(), location.href).href),
  "filter-opening": () => {
    byId("filter-result").focus();
    return chooseGames({ opening: "" });
  },
};

/** @param {Filter} changes */
function chooseGames(changes) {
  changeFilter(changes);
  writeAddress(0);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && byId("replay").contains(target)) return closeReplay();
  // Elsewhere on the page, Home and End belong to the browser.
  const { top, bottom } = byId("replay").getBoundingClientRect();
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

/** @param {MouseEvent} event */
function onClick(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // A link to a section leaves the filter and the game in the address.
  const section = $(link.hash.slice(1));
  if (section) return goTo(section);
  if (link.hash !== location.hash) history.pushState(null, "", link.hash);
  followAddress();
}

function startReplay() {
  Object.entries(ACTIONS).forEach(([id, action]) => (byId(id).onclick = action));
  for (const key of ["engine", "opponent", "result"]) {
    const menu = byId(`filter-${key}`);
    menu.onchange = () => chooseGames({ [key]: menu.value });
  }
  byId("fen").onfocus = () => byId("fen").select();
  byId("chooser").onsubmit = (event) => {
    event.preventDefault();
    changeGame(parseInt(byId("game-number").value, 10) || 0);
    byId("replay").focus({ preventScroll: true });
  };
  addEventListener("keydown", onKey);
  addEventListener("hashchange", ({ oldURL }) => followAddress(oldURL));
  addEventListener("click", onClick);
  return followAddress();
}
