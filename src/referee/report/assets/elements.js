// @ts-check
// The page's data, and building blocks. Text only ever becomes a text node, so an engine's words cannot be markup.
/* exported $, DATA, RESULTS, PACKED, unpacked, HOLES, PLAYERS, ENDINGS, isForfeit, svg, named, tag, note, sum */
/* exported byName, several, tallied, signed, duration, setEnabled, table, scrolling, bar, offer, field, menu */

/** @typedef {{ data: string, packed: string[] }} Contents A page's data, and its packed replays. */
/** @typedef {Record<string, unknown>} Attributes A function is an event's handler. */
/**
 * @template Item
 * @typedef {object} Column
 * @property {unknown} heading
 * @property {(item: Item, place: number) => unknown} cell
 * @property {string} [kind] Its classes. `extra` is left out on a phone.
 */

/**
 * The template has every element that is asked for.
 * @param {string} id
 */
const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ ($(id));
/** @param {string} id */
const menu = (id) => /** @type {HTMLSelectElement} */ ($(id));

/**
 * @param {Document} page
 * @returns {Contents}
 */
function contentsOf(page) {
  const data = page.getElementById("data")?.textContent ?? "";
  const packed = [...page.querySelectorAll("script.packed")].map((script) => script.textContent ?? "");
  return { data, packed };
}

// These change when a newer copy of the page comes in.
/** @type {Record<string, any>} */
let DATA = {};
/** @type {Results} */
let RESULTS;
/** @type {string[]} */
let PACKED;
/** @type {Map<number, Promise<any>>} */
let unpacked;

/** @param {Contents} contents */
function load({ data, packed }) {
  DATA = JSON.parse(data);
  RESULTS = DATA.results;
  PACKED = packed;
  unpacked = new Map();
}
load(contentsOf(document));

/** @type {number} */
const HOLES = DATA.rows.flat().length;
const PLAYERS = /** @type {const} */ (["p1", "p2"]);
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
/** @param {string} ending */
const isForfeit = (ending) => ending !== "normal" && ending !== "adjudicated";

/** @param {unknown} value */
const isPresent = (value) => value !== null && value !== undefined && value !== false;

/**
 * Replaces a node's children. They may be in nested lists, and those that are not present are left out.
 * @param {Element} node
 * @param {...unknown} children
 */
function fill(node, ...children) {
  const present = children.flat(Infinity).filter(isPresent);
  node.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
}

/** @type {<Made extends Element>(node: Made, attributes: Attributes, children: unknown[]) => Made} */
function build(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(node, { [key]: value });
    else if (isPresent(value)) node.setAttribute(key, String(value));
  }
  fill(node, children);
  return node;
}

/** @type {(tag: string, attributes: Attributes, ...children: unknown[]) => HTMLElement} */
const el = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
/** @type {(tag: string, attributes: Attributes, ...children: unknown[]) => SVGElement} */
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * A long name breaks between its words, if it can.
 * @param {string} name
 */
function named(name) {
  const words = name.split(/(?<=[_./])/);
  return el("bdi", { title: name }, words.map((word, place) => [place > 0 && el("wbr", {}), word]));
}

/** @param {string} player */
const tag = (player) => el("span", { class: `tag ${player}` }, player);
/** @param {...unknown} text */
const note = (...text) => el("p", { class: "note" }, text);
/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
/** @type {(number: number) => string} */
const count = new Intl.NumberFormat("en").format;
const byName = new Intl.Collator("en", { numeric: true }).compare;
/** @type {(number: number, noun: string) => string} */
const several = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
/** @param {number[]} results Wins, draws and losses. */
const tallied = (results) => results.map(count).join("–");

/** @param {number} number */
function signed(number, digits = 0) {
  const size = Math.abs(number).toFixed(digits);
  if (Number(size) === 0) return size;
  return (number < 0 ? "−" : "+") + size;
}

/** @param {number} millis */
function duration(millis) {
  /** @type {[number, string][]} */
  const units = [[3600e3, "h"], [60e3, "min"], [1e3, "s"]];
  const [size, unit] = units.find(([size]) => millis >= size) ?? [1, "ms"];
  return `${Number((millis / size).toPrecision(3))} ${unit}`;
}

/**
 * Unlike `disabled`, this lets a button keep the focus.
 * @type {(button: Element, isEnabled: boolean) => void}
 */
const setEnabled = (button, isEnabled) => button.setAttribute("aria-disabled", String(!isEnabled));

/** @type {<Item>(columns: (Column<Item> | false)[], items: Item[]) => HTMLElement} */
function table(columns, items) {
  const wanted = columns.filter((column) => column !== false);
  const head = wanted.map(({ heading, kind }) => el("th", { class: kind, scope: "col" }, heading));
  const lines = items.map((item, place) =>
    el("tr", {}, wanted.map(({ cell, kind }) => el("td", { class: kind }, cell(item, place)))));
  return el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, lines));
}

/** @param {unknown} content */
const scrolling = (content) => el("div", { class: "scrolls" }, content);

/**
 * Parts side by side, in proportion. The kind `blank` only takes up room.
 * @type {(sizes: number[], kinds: string[]) => HTMLElement}
 */
function bar(sizes, kinds) {
  const parts = sizes.map((size, place) => size > 0 && el("span", { class: kinds[place], style: `flex: ${size}` }));
  return el("div", { class: "bar", "aria-hidden": true }, parts);
}

/**
 * Gives a menu its choices, each a value and a label. One that has them is left alone: it may be open.
 * @param {HTMLSelectElement} select
 * @param {string[][]} choices
 */
function offer(select, choices, chosen = select.value) {
  const had = [...select.options].map(({ value, textContent }) => [value, textContent]);
  if (JSON.stringify(had) !== JSON.stringify(choices)) {
    fill(select, choices.map(([value, label]) => el("option", { value }, label)));
  }
  if (select.value !== chosen && choices.some(([value]) => value === chosen)) select.value = chosen;
}
