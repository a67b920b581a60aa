// @ts-check
// Runs in a report's page. It knows only what a reader sees: the figure beside each link, and where the link leads.
/* exported followLink */

/** @typedef {{ kind: string, href: string, promised: string, found: string }} Followed */

const LONGEST_WAIT_MILLIS = 50_000;

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const allOf = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
/** @type {(node: Element | null | undefined) => string} */
const textOf = (node) => node?.textContent ?? "";
/** @param {HTMLElement} link */
const cellsBeside = (link) => allOf("td", link.closest("tr") ?? link);

/** @param {() => unknown} isMet */
async function until(isMet) {
  const deadline = Date.now() + LONGEST_WAIT_MILLIS;
  while (!isMet()) {
    if (Date.now() > deadline) throw new Error(`never true at ${location.hash}: ${isMet}`);
    await new Promise((resolve) => setTimeout(resolve));
  }
}

/** The listed games, page after page, each as its two players and its winner. */
function readGameList() {
  const read = [];
  for (;;) {
    for (const line of allOf("#game-list tbody tr")) {
      const players = allOf(".entrant bdi", line).map(textOf);
      read.push({ players, winner: textOf(line.querySelector(".won bdi")), text: textOf(line) });
    }
    const [, next] = allOf("#game-list .pager button");
    if (next?.getAttribute("aria-disabled") !== "false") return read;
    next.click();
  }
}

/** @param {string} name */
function tallyOf(name) {
  const own = readGameList().filter(({ players }) => players.includes(name));
  if (textOf(document.getElementById("game-count")).split(" ")[0] !== String(own.length)) return [];
  const wins = own.filter(({ winner }) => winner === name).length;
  const draws = own.filter(({ winner }) => winner === "").length;
  return [wins, draws, own.length - wins - draws];
}

/** @param {string} name */
function pointsOf(name) {
  const [wins, draws] = tallyOf(name);
  return String(wins + draws / 2);
}

/**
 * A link's kind, what the page says of it, and how to read the same from where it leads.
 * @type {(link: HTMLElement) => [string, string, () => string]}
 */
function claimOf(link) {
  const href = link.getAttribute("href") ?? "";
  const cells = cellsBeside(link);
  const name = textOf(link.closest("tr, .side")?.querySelector("bdi"));
  const tally = () => tallyOf(name).join("–");
  const length = () => String(readGameList().length);
  if (!href.includes("=")) return ["section", href, () => `#${document.activeElement?.id}`];
  if (href.startsWith("#game=")) {
    const number = textOf(link.closest("details") ?? link).match(/(?:game|▸) (\d+)/)?.[1] ?? "";
    return ["game", number, () => /** @type {HTMLInputElement} */ (document.getElementById("game-number")).value];
  }
  if (link.closest("#ranking small")) {
    const forfeits = textOf(link).split(" ")[1];
    return ["forfeits", `0–0–${forfeits}`, tally];
  }
  if (link.closest("#ranking")) return ["row", textOf(cells.at(-1)?.querySelector("small")), tally];
  if (link.closest("#crosstable td.name")) {
    const row = allOf("#ranking tbody tr").find((line) => textOf(line.querySelector("bdi")) === name);
    return ["row", textOf(row?.querySelector("td:last-child small")), tally];
  }
  if (link.closest("#crosstable")) return ["cell", textOf(link.querySelector("small")), tally];
  if (link.closest("#marks")) return ["mark", textOf(link.querySelector("small")), tally];
  if (link.closest(".tie")) return ["tie", textOf(link), () => pointsOf(name)];
  if (link.closest("#round-list")) {
    const opponent = textOf(cells[1]);
    return ["meeting", textOf(link), () => {
      const [wins, draws, losses] = tallyOf(opponent);
      return `${losses + draws / 2}–${wins + draws / 2}`;
    }];
  }
  if (link.closest("#version-list")) return ["version", textOf(link), length];
  if (link.closest("#opening-list")) return ["opening", textOf(cells[2]), length];
  return ["unknown", href, () => ""];
}

/** @type {(selector: string, place: number) => Promise<Followed>} */
async function followLink(selector, place) {
  const link = allOf(selector)[place];
  const [kind, promised, read] = claimOf(link);
  link.click();
  await until(() => document.activeElement?.matches("section"));
  return { kind, href: link.getAttribute("href") ?? "", promised, found: read() };
}
