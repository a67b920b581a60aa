// @ts-check
// The ratings of each entrant that has had several versions, on one scale.
/* global $, RESULTS, count, el, errorBar, fill, found, listLink, named, note, pagedTable, scaleOf */
/* exported drawVersions */

/** @typedef {Version & { name: string }} VersionLine */

const VERSIONS_A_PAGE = 25;

/** @param {VersionLine} line */
function versionGames({ name, number, games }) {
  if (games === 0) return count(games);
  const among = RESULTS.references.length > 0 ? "event" : "";
  return listLink({ engine: name, version: String(number), among }, count(games));
}

/** @param {Row} row */
const versionLines = ({ name, versions }) => versions.map((version) => ({ ...version, name }));

function drawVersions() {
  const rows = RESULTS.standings.filter(({ versions }) => versions.length > 1);
  $("versions").hidden = rows.length === 0;
  const scale = scaleOf(rows.flatMap(versionLines).map((line) => line.interval));
  /** @type {Column<VersionLine>[]} */
  const columns = [
    { heading: "Engine", cell: ({ name, number }, place) => (number === 1 || place === 0) && el("b", {}, named(name)), kind: "text" },
    { heading: "Version", cell: ({ number, isPresent }) => [`v${number}`, isPresent && el("small", {}, "present")] },
    { heading: "Games", cell: versionGames },
    { heading: "Fitted Elo", cell: ({ elo }) => elo },
    { heading: "", cell: ({ interval }) => errorBar(interval, scale), kind: "plot extra" },
  ];
  const lines = found(rows, (row) => [row.name]).flatMap(versionLines);
  fill($("version-list"), lines.length > 0 ? pagedTable("versions", columns, lines, VERSIONS_A_PAGE) : note("No engine here fits."));
}
