// @ts-check
// Each entrant's rating, version by version, on one scale.
/* global $, count, el, errorBar, fill, fittedText, isSought, named, note, paged, ranked, scaleOf, scrolling, table */
/* exported drawVersions */

const VERSIONS_A_PAGE = 25;

function drawVersions() {
  const lines = ranked().flatMap(({ name, versions = [] }) =>
    versions.map((version, place) => ({ ...version, name, number: place + 1 })));
  $("versions").hidden = lines.length === 0;
  /** @typedef {typeof lines[number]} Line */
  const scale = scaleOf(lines.map(({ fitted }) => !fitted.unrated && fitted));
  /** @type {[string, (line: Line, place: number) => unknown, string?][]} */
  const columns = [
    ["Engine", ({ name, number }, place) => (number === 1 || place === 0) && el("b", {}, named(name)), "text"],
    ["Version", ({ number, is_present: isPresent }) => [`v${number}`, isPresent && el("small", {}, "present")]],
    ["Games", ({ games }) => count(games), "extra"],
    ["Fitted Elo", ({ name, fitted, is_present: isPresent }) => fittedText({ name: isPresent ? name : "", fitted })],
    ["", ({ fitted }) => !fitted.unrated && errorBar(fitted, scale), "plot"],
  ];
  const found = lines.filter(({ name }) => isSought(name));
  fill($("version-list"), found.length === 0 ? note("No engine here fits.") :
    paged("versions", found, VERSIONS_A_PAGE, (/** @type {Line[]} */ page) => scrolling(table(columns, page))));
}
