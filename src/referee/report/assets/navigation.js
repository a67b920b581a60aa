// @ts-check
// Links, Back and reloading. Each entry of the browser's history has an address and the reader's place.
/* global $, address, choices, choicesOf, drawAll, drawChooser, filter, filterOf, firstExample, firstShown, gameOf, goTo */
/* global listGames, listed, openGame, presentPlace, returnTo, setRunning, shown, shownAddress, withChoices */
/* exported remember, rememberSoon, changeFilter, closeReplay, startNavigation */

/** @typedef {{ place: Place, pages: [string, number][], game: number | null }} Visit */

/** Browsers refuse to change their history as fast as a held key repeats. */
const REMEMBER_MILLIS = 200;
let rememberTimer = 0;
/** While an address is being followed, the page is not yet what it says. */
let addressesInHand = 0;

/** Writes what the page shows into the present entry of the history. */
function remember() {
  clearTimeout(rememberTimer);
  if (addressesInHand > 0) return;
  /** @type {Visit} */
  const visit = { place: presentPlace(), pages: [...firstShown], game: shown.number };
  history.replaceState(visit, "", withChoices(shown.addressed ? shownAddress() : address(filter)));
}

function rememberSoon() {
  clearTimeout(rememberTimer);
  rememberTimer = setTimeout(remember, REMEMBER_MILLIS);
}

/** @param {Filter} changes */
function setFilter(changes) {
  const before = address(filter);
  Object.assign(filter, changes);
  if (address(filter) !== before) firstShown.delete("games");
  listGames();
  drawChooser();
}

/** The replay stays on its game if that is listed. */
async function showListedGame() {
  if (listed.length === 0 || listed.some(({ number }) => number === shown.number)) return;
  shown.addressed = false;
  const example = firstExample();
  if (example && listed.some(({ number }) => number === example.game)) await openGame(example.game, example.move);
  else await openGame(listed[0].number);
}

/** @param {Filter} changes */
function changeFilter(changes) {
  setFilter(changes);
  showListedGame();
  remember();
}

/** Puts the focus on the link of the game that was shown, or else on the list. */
function closeReplay() {
  setRunning(false);
  shown.addressed = false;
  const place = listed.findIndex(({ number }) => number === shown.number);
  if (place >= 0) firstShown.set("games", place);
  listGames();
  goTo($("games"));
  document.getElementById(`game-${shown.number}`)?.focus();
  remember();
}

/**
 * Draws what an address names, as it was left if it has been visited.
 * @type {(url: string, visit: Visit | null) => Promise<void>}
 */
async function drawAddress(url, visit) {
  setRunning(false);
  const wanted = choicesOf(url);
  const hasOtherChoices = JSON.stringify(wanted) !== JSON.stringify(choices);
  Object.assign(choices, wanted);
  setFilter(filterOf(url));
  if (visit || hasOtherChoices) {
    firstShown.clear();
    for (const [list, item] of visit?.pages ?? []) firstShown.set(list, item);
    drawAll();
  }
  const moment = gameOf(url);
  shown.addressed = moment !== null;
  if (moment) {
    $("replay").hidden = false;
    await openGame(moment.number, moment.move, moment.lap);
  } else if (visit?.game && shown.number !== null && visit.game !== shown.number) {
    const example = firstExample();
    await openGame(visit.game, example?.game === visit.game ? example.move : 0);
  } else {
    await showListedGame();
  }
}

/**
 * The section that an address leads to, if any.
 * @param {string} url
 */
function sectionOf(url) {
  if (gameOf(url)) return $("replay");
  if (address(filterOf(url)) !== "#") return $("games");
  return document.getElementById(new URL(url).hash.slice(1));
}

async function followAddress() {
  clearTimeout(rememberTimer);
  const url = location.href;
  /** @type {Visit | null} */
  const visit = history.state;
  addressesInHand++;
  try {
    await drawAddress(url, visit);
  } finally {
    addressesInHand--;
  }
  if (addressesInHand > 0) return;
  const section = sectionOf(url);
  if (visit) returnTo(visit.place);
  else if (section) goTo(section);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  link.focus({ preventScroll: true });
  remember();
  // A link to a section leaves the filter and the game in the address.
  const section = document.getElementById(link.hash.slice(1));
  history.pushState(null, "", section ? location.href : withChoices(link.href));
  if (section) goTo(section);
  else followAddress();
}

function startNavigation() {
  history.scrollRestoration = "manual";
  addEventListener("click", followLink);
  addEventListener("popstate", followAddress);
  for (const event of ["scroll", "focusin", "click"]) addEventListener(event, rememberSoon);
  return followAddress();
}
