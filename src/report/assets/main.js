// Draws the page. The plain summary goes only once that has worked.

async function main() {
  const page = document.querySelector("main");
  page.hidden = false;
  drawHeader();
  drawSettings();
  if (SUMMARY.games > 0) {
    [drawStandings, drawCrosstable, drawProgress, drawForfeits, drawGames].forEach((draw) => draw());
    [drawSides, drawEndings, drawTime, drawOpenings].forEach((draw) => draw());
  } else {
    page.querySelectorAll("section:not(#settings)").forEach((section) => (section.hidden = true));
  }
  fill($("program"), `Made by ${DATA.program}.`);
  $("plain").remove();
  $("replay").hidden = $("games").hidden = GAMES.length === 0;
  const link = (section) => el("a", { href: `#${section.id}` }, section.querySelector("h2").textContent);
  fill($("contents"), [...page.querySelectorAll("section:not([hidden])")].map(link));
  await startReplay();
  document.body.dataset.ready = Math.round(performance.now());
}

main();
