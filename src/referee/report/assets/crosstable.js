// @ts-check
// Each entrant's results against each other.
/* global $, RESULTS, el, fill, listLink, named, note, placeAndName, scoreText, standingsList, table */
/* exported drawCrosstable */

/** With more engines than this, the cells are smaller. */
const ROOMY_CROSSTABLE = 8;

function drawCrosstable() {
  const rows = RESULTS.standings.filter((row) => row.against);
  const haveRoom = rows.length <= 5 && rows.every(({ name }) => name.length <= 10);

  /** @type {(opponent: Row, place: number) => Column<Row>} */
  const against = (opponent, place) => ({
    heading: haveRoom ? named(opponent.name) : el("span", { title: opponent.name }, place + 1),
    cell(row) {
      const cell = row.against?.[place];
      return cell ? listLink(standingsList({ engine: row.name, opponent: opponent.name }), scoreText(cell)) : "·";
    },
  });
  /** @type {Column<Row>} Its numbers are those that head the columns. */
  const engines = { heading: "", cell: (row, place) => placeAndName(haveRoom ? null : place + 1, row), kind: "text name" };

  $("crosstable").classList.toggle("dense", rows.length > ROOMY_CROSSTABLE);
  fill($("crosstable"),
    table([engines, ...rows.map(against)], rows),
    RESULTS.standings.length > rows.length && note(`Only the first ${rows.length} engines are shown.`));
}
