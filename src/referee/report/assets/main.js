// @ts-check
// Draws the page. The plain summary goes only once that has worked.
/* global $, DATA, RESULTS, answerParent, drawAnalysis, drawCrosstable, drawEndings, drawForfeits, drawGames, drawHeader */
/* global drawOpenings, drawProgress, drawReferences, drawRounds, drawRulings, drawSettings, drawSides, drawStandings, drawTime */
/* global drawVersions, el, fill, findGame, games, holdFocus, load, presentPlace, returnTo, rulingOn, shown, startControls */
/* global startNavigation, updateReplay, watch */

/** The sections that a search narrows. */
function drawSought() {
  drawStandings();
  drawReferences();
  drawRounds();
  drawVersions();
}

function drawGameSections() {
  drawSought();
  drawCrosstable();
  drawProgress();
  drawGames();
  drawRulings();
  drawForfeits();
  drawSides();
  drawEndings();
  drawTime();
  drawOpenings();
}

function drawAll() {
  const sections = [...document.querySelectorAll("section")];
  for (const section of sections) section.hidden = RESULTS.games === 0;
  drawHeader();
  drawSettings();
  drawAnalysis();
  if (RESULTS.games > 0) drawGameSections();
  fill($("program"), `Made by ${DATA.program}.`);
  $("games").hidden = games.length === 0;
  $("replay").hidden = games.length === 0 && !shown.addressed;
  /** @param {HTMLElement} section */
  const link = (section) => el("a", { href: `#${section.id}` }, section.querySelector("h2")?.textContent);
  fill($("contents"), sections.filter((section) => !section.hidden).map(link));
}

/** @param {Contents} contents Those of a newer copy of the page. */
function update(contents) {
  const shownGame = () => JSON.stringify([findGame(shown.number), rulingOn(shown.number)]);
  const before = shownGame();
  const place = presentPlace();
  load(contents);
  drawAll();
  updateReplay(shownGame() !== before);
  returnTo(place);
}

async function main() {
  $("report").hidden = false;
  drawAll();
  $("plain").remove();
  holdFocus();
  startControls();
  await startNavigation();
  document.body.dataset.ready = String(Math.round(performance.now()));
  if (DATA.stage !== "report") watch(update);
}

if (!answerParent()) main();
