// Building blocks. Text only ever becomes a text node, so an engine's words cannot be markup.

const $ = (id) => document.getElementById(id);
const DATA = JSON.parse($("data").textContent);
const PLAYERS = ["p1", "p2"];
const ENDINGS = {
  normal: "played out",
  adjudicated: "result proved",
  illegal_move: "illegal move",
  crash: "crash",
  time: "out of time",
  hang: "no answer",
  handshake: "never ready",
};
const isForfeit = (ending) => ending !== "normal" && ending !== "adjudicated";

const present = (children) => children.flat(3).filter((child) => child != null && child !== false);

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

const named = (name) => el("bdi", { title: name }, name);
const tag = (player) => el("span", { class: `tag ${player}` }, player);
const note = (...text) => el("p", { class: "note" }, text);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const count = new Intl.NumberFormat("en").format;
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

/** The address of a game, of the end of one of its moves, or of one lap. */
function address(game, move, lap) {
  return `#game=${game}${move ? `&move=${move}` : ""}${lap ? `&lap=${lap}` : ""}`;
}

/** A column is its heading, its cell for a row, and its classes: `extra` is left out on a phone. */
function table(columns, rows) {
  const head = columns.map(([heading, , kind]) => el("th", { class: kind, scope: "col" }, heading));
  const line = (row, place) =>
    el("tr", {}, columns.map(([, cell, kind]) => el("td", { class: kind }, cell(row, place))));
  return el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, rows.map(line)));
}

const scrolling = (content) => el("div", { class: "scrolls" }, content);

/** Draws `size` of the items at a time, so that a long list costs no more than a short one. */
function paged(items, size, draw) {
  const [content, place] = [el("div", {}), el("span", { class: "quiet" })];
  let first = 0;
  const back = el("button", { onclick: () => turnTo(first - size) }, "Previous");
  const on = el("button", { onclick: () => turnTo(first + size) }, "Next");
  function turnTo(start) {
    first = start;
    const end = Math.min(first + size, items.length);
    fill(content, draw(items.slice(first, end)));
    fill(place, `${count(first + 1)}–${count(end)} of ${count(items.length)}`);
    [back.disabled, on.disabled] = [first === 0, end === items.length];
  }
  turnTo(0);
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

const options = (labels) => labels.map((label, value) => el("option", { value }, label));
