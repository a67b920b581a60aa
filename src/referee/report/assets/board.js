// Draws one frame of a replay on the three-row board.

const RADIUS = 36;
/** The centre of each hole, by its number. */
const CENTRES = Object.fromEntries(DATA.rows.flatMap((row, y) =>
  row.map((hole, x) => [hole, [62 + 104 * x, 62 + 106 * y]])));
const following = (hole) => (hole % HOLES) + 1;
const moved = ([x, y]) => `translate(${x} ${y})`;

/** The points from a hole to the next. The way to the other side runs between two rows. */
function way(hole) {
  const [[x1, y1], [x2, y2]] = [CENTRES[hole], CENTRES[following(hole)]];
  const [gutter, bend] = [(y1 + y2) / 2 - 5, 30 * Math.sign(x2 - x1)];
  const between = x1 === x2 || y1 === y2 ? [] : [[x1 + bend, gutter], [x2 - bend, gutter]];
  return [[x1, y1], ...between, [x2, y2]];
}

function arrow(hole) {
  const points = way(hole);
  const [[x1, y1], [x2, y2]] = points.slice(points.length / 2 - 1);
  const turn = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const transform = `${moved([(x1 + x2) / 2, (y1 + y2) / 2])} rotate(${turn})`;
  return [
    points.length > 2 && svg("polyline", { class: "crossing", points: points.join(" ") }),
    svg("path", { class: "arrow", d: "M-3,-6L3,0L-3,6", transform }),
  ];
}

/** The way that a hand has come in this lap. */
function route({ player, from, at }) {
  const points = [];
  for (let hole = from; hole !== at; hole = following(hole)) points.push(...way(hole));
  return svg("polyline", { class: `route ${player}`, points: points.join(" ") });
}

function beanRing(beans) {
  const places = Math.max(beans, 12);
  return Array.from({ length: beans }, (_, bean) => svg("ellipse", {
    class: "bean", cy: -26, rx: Math.min(4.2, 62 / places), ry: 5.5,
    transform: `rotate(${((bean - (beans - 1) / 2) * 360) / places})`,
  }));
}

function pit({ beans, owner }, place) {
  const hole = place + 1;
  const size = 2 * RADIUS;
  const kind = owner ? `claimed ${owner}` : beans === 0 ? "empty" : "";
  return svg("g", { class: `hole ${kind}`, "data-hole": hole, transform: moved(CENTRES[hole]) },
    svg("title", {}, `Hole ${hole}: ${several(beans, "bean")}${owner ? `, claimed by ${owner}` : ""}`),
    svg("rect", { class: "pit", x: -RADIUS, y: -RADIUS, width: size, height: size, rx: owner === "p2" ? 9 : RADIUS }),
    owner ? svg("text", { class: "owner", y: -19 }, `${owner}'s`) : beanRing(beans),
    svg("text", { class: "count", y: owner ? 7 : 1 }, beans),
    svg("text", { class: "number", x: -38, y: -44 }, hole));
}

function handMarker({ player, at, holding }) {
  const [x, y] = CENTRES[at];
  const width = holding > 0 ? 104 : 42;
  return svg("g", { class: `hand ${player}`, transform: moved([x, y + RADIUS + 1]) },
    svg("rect", { x: -width / 2, y: -13, width, height: 26, rx: player === "p1" ? 13 : 2 }),
    svg("text", {}, holding > 0 ? `${player} has ${holding}` : player));
}

/** `played` holds the player and the hole of the move being shown, or of both picks. */
function drawBoard({ holes, hands, played }) {
  const ring = ([player, hole]) =>
    svg("circle", { class: `played ${player}`, r: RADIUS + 6, transform: moved(CENTRES[hole]) });
  const label = holes.map(({ beans, owner }, place) => `${place + 1}: ${beans}${owner ? ` for ${owner}` : ""}`);
  fill($("board"), svg("svg", { class: "board", viewBox: "0 0 644 332", role: "img", "aria-label": label.join(", ") },
    svg("rect", { class: "wood", width: 644, height: 332, rx: 26 }),
    svg("path", { class: "divide", d: "M316,132V204" }),
    hands.map(route), DATA.rows.flat().map(arrow), holes.map(pit), played.map(ring), hands.map(handMarker)));
}
