// Building blocks. Text only ever becomes a text node, so an engine's words cannot be markup.

/** @type {(id: string) => HTMLElement} The template has every one that is asked for. */
const $ = (id) => document.getElementById(id);

/** A page's data, and its packed replays. */
const contentsOf = (page) => ({
  data: page.getElementById("data").textContent,
  packed: [...page.querySelectorAll("script.packed")].map((script) => script.textContent),
});
// These change when a newer copy of the page comes in.
/** @type {Record<string, any>} */
let DATA;
/** @type {Record<string, any>} */
let SUMMARY;
let PACKED, unpacked;
function load({ data, packed }) {
  DATA = JSON.parse(data);
  [SUMMARY, PACKED, unpacked] = [DATA.summary, packed, new Map()];
}
load(contentsOf(document));

const HOLES = DATA.rows.flat().length;
const PLAYERS = ["p1", "p2"];
/** @type {Record<string, string>} */
const ENDINGS = {
  normal: "played out",
  adjudicated: "result proved",
  illegal_move: "illegal move",
  crash: "crash",
  time: "out of time",
  hang: "no answer",
  handshake: "never ready",
  memory: "too much memory",
};
const isForfeit = (ending) => ending !== "normal" && ending !== "adjudicated";

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

function build(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[key] = value;
    else if (value != null && value !== false) node.setAttribute(key, value);
  }
  node.append(...present(children));
  return node;
}

const el = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const fill = (node, ...children) => node.replaceChildren(...present(children));

/** A long name breaks between its words, if it can. */
const named = (name) =>
  el("bdi", { title: name }, name.split(/(?<=[_./])/).map((word, place) => [place > 0 && el("wbr", {}), word]));
const tag = (player) => el("span", { class: `tag ${player}` }, player);
const note = (...text) => el("p", { class: "note" }, text);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const count = new Intl.NumberFormat("en").format;
const byName = new Intl.Collator("en", { numeric: true }).compare;
const several = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => (Number.isFinite(share) ? `${(100 * share).toFixed(1)}%` : "–");
/** The share of the points in wins, draws and losses. */
const scoreOf = (results) => (results[0] + results[1] / 2) / sum(results);
const tallied = (results) => results.map(count).join("–");

function signed(number, digits = 0) {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) === 0 ? size : (number < 0 ? "−" : "+") + size;
}

function duration(millis) {
  const units = [[3600e3, "h"], [60e3, "min"], [1e3, "s"]];
  const [size, unit] = units.find(([size]) => millis >= size) ?? [1, "ms"];
  return `${Number((millis / size).toPrecision(3))} ${unit}`;
}

/** Unlike `disabled`, this lets a button keep the focus. */
const setEnabled = (button, enabled) => button.setAttribute("aria-disabled", !enabled);

/** A column is its heading, its cell for a row, and its classes: `extra` is left out on a phone. */
function table(columns, rows) {
  const head = columns.map(([heading, , kind]) => el("th", { class: kind, scope: "col" }, heading));
  const line = (row, place) =>
    el("tr", {}, columns.map(([, cell, kind]) => el("td", { class: kind }, cell(row, place))));
  return el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, rows.map(line)));
}

const scrolling = (content) => el("div", { class: "scrolls" }, content);

/** The first item that each list shows, by the list's name. */
const firstShown = new Map();

/** Draws `size` of the items at a time, so that a long list costs no more than a short one. */
function paged(name, items, size, draw) {
  const [content, place] = [el("div", {}), el("span", { class: "quiet" })];
  const back = el("button", { onclick: () => turnTo(firstShown.get(name) - size) }, "Previous");
  const on = el("button", { onclick: () => turnTo(firstShown.get(name) + size) }, "Next");
  function turnTo(item) {
    const first = size * Math.floor(Math.max(Math.min(item, items.length - 1), 0) / size);
    const end = Math.min(first + size, items.length);
    firstShown.set(name, first);
    fill(content, draw(items.slice(first, end)));
    fill(place, `${count(first + 1)}–${count(end)} of ${count(items.length)}`);
    setEnabled(back, first > 0);
    setEnabled(on, end < items.length);
  }
  turnTo(firstShown.get(name) ?? 0);
  return [content, items.length > size && el("div", { class: "pager" }, place, back, on)];
}

/** Parts side by side, in proportion. A kind of `null` is left blank. */
function bar(sizes, kinds) {
  const part = (size, place) => {
    const look = `flex: ${size}${kinds[place] === null ? "; visibility: hidden" : ""}`;
    return size > 0 && el("span", { class: kinds[place], style: look });
  };
  return el("div", { class: "bar", "aria-hidden": true }, sizes.map(part));
}

/** Gives a menu its choices, each a value and a label. One that has them is left alone: it may be open. */
function offer(select, choices, chosen = select.value) {
  const had = [...select.options].map(({ value, textContent }) => [value, textContent]);
  if (JSON.stringify(had) !== JSON.stringify(choices)) {
    fill(select, choices.map(([value, label]) => el("option", { value }, label)));
  }
  if (select.value !== chosen && choices.some(([value]) => value === chosen)) select.value = chosen;
}
