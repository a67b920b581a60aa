// Draws the page. The plain summary goes only once that has worked.

function drawAll() {
  const sections = [...document.querySelectorAll("section")];
  sections.forEach((section) => (section.hidden = SUMMARY.games === 0));
  drawHeader();
  drawSettings();
  drawAnalysis();
  if (SUMMARY.games > 0) {
    [drawStandings, drawRounds, drawVersions, drawCrosstable, drawProgress, drawGames, drawRulings, drawForfeits].forEach((draw) => draw());
    [drawSides, drawEndings, drawTime, drawOpenings].forEach((draw) => draw());
  }
  fill($("program"), `Made by ${DATA.program}.`);
  $("games").hidden = games.length === 0;
  $("replay").hidden = games.length === 0 && !shown.addressed;
  const link = (section) => el("a", { href: `#${section.id}` }, section.querySelector("h2").textContent);
  fill($("contents"), sections.filter((section) => !section.hidden).map(link));
}

function update(contents) {
  const state = () => JSON.stringify([findGame(shown.number), rulingOn(shown)]);
  const before = state();
  keepingPlace(() => {
    load(contents);
    drawAll();
    updateReplay(before !== state());
  });
}

async function main() {
  document.querySelector("main").hidden = false;
  drawAll();
  $("search").oninput = () => [drawStandings, drawRounds, drawVersions].forEach((draw) => draw());
  $("plain").remove();
  await startReplay();
  document.body.dataset.ready = Math.round(performance.now());
  if (DATA.stage !== "report") watch(update);
}

if (!answerParent()) main();
