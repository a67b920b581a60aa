// Line charts. They are drawn at their real size, so that their text is never scaled.

/** About `most` round numbers from `low` to `high`, at least `finest` apart. */
function ticks(low, high, most, finest) {
  const rough = Math.max((high - low) / most, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((times) => times * power).find((size) => size >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

/** A click within so many pixels of a target is meant for it. */
const REACH = 14;

class Chart {
  constructor(holder, height) {
    this.caption = el("figcaption", {});
    this.canvas = svg("svg", { class: "chart", role: "img", width: "100%", height });
    this.height = height;
    holder.append(el("figure", {}, this.caption, this.canvas));
    new ResizeObserver(() => this.draw()).observe(holder);
    this.canvas.onpointermove = (event) => this.plot?.hover?.(this.xAt(event));
    this.canvas.onpointerleave = () => this.plot?.hover?.(null);
    this.canvas.onclick = (event) => this.plot?.click?.(this.targetAt(event) ?? this.xAt(event));
  }

  /**
   * A plot has a `label`, the ranges `x` and `y`, and `lines` of [class, points]. It may have a
   * `band` round an area, `bounds` of [y, label], and `hover` and `click` to be told an x.
   * Its `targets` are the points that draw a click to themselves.
   */
  show(plot) {
    this.plot = plot;
    this.canvas.setAttribute("aria-label", plot.label);
    this.draw();
  }

  mark(x) {
    this.marked = x;
    const at = x == null ? -9 : this.toX?.(x);
    this.cursor?.setAttribute("transform", `translate(${at})`);
  }

  xAt(event) {
    const pixel = event.clientX - this.canvas.getBoundingClientRect().left;
    const x = (pixel - this.toX(0)) / (this.toX(1) - this.toX(0));
    return Math.min(Math.max(Math.round(x), 0), this.plot.x);
  }

  /** The x of the nearest target, if one is within reach. */
  targetAt(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    let nearest = { x: null, distance: REACH };
    for (const [x, y] of this.plot.targets ?? []) {
      const distance = Math.hypot(left + this.toX(x) - event.clientX, top + this.toY(y) - event.clientY);
      if (distance < nearest.distance) nearest = { x, distance };
    }
    return nearest.x;
  }

  draw() {
    const width = this.canvas.clientWidth;
    if (!this.plot || width === 0) return;
    const { x: last, y: [low, high], lines, band, bounds = [] } = this.plot;
    const left = 48;
    const right = width - 24;
    const top = 6;
    const bottom = this.height - 20;
    const toX = (this.toX = (x) => left + ((right - left) * x) / Math.max(last, 1));
    const toY = (y) => bottom - (bottom - top) * Math.min(Math.max((y - low) / (high - low), 0), 1);
    this.toY = toY;
    // The last step of no length makes a lone point show.
    const path = (kind, points) => points.length > 0 &&
      svg("path", { class: kind, d: `M${points.map(([x, y]) => `${toX(x)},${toY(y)}`).join("L")}h0` });
    const level = (kind, y) => path(kind, [[0, y], [Math.max(last, 1), y]]);
    const text = (x, y, anchor, words) => svg("text", { x, y, "text-anchor": anchor }, words);
    this.cursor = svg("line", { class: "cursor", y1: top, y2: bottom });
    fill(
      this.canvas,
      ticks(low, high, 6, 1).map((y) =>
        [level(y === 0 ? "zero" : "grid", y), text(left - 6, toY(y) + 4, "end", signed(y))]),
      ticks(0, last, width / 80, 1).map((x) => text(toX(x), bottom + 15, "middle", count(x))),
      band && path("band", band),
      bounds.map(([y, label]) => [level("bound", y), text(left + 4, toY(y) + (y > 0 ? 13 : -5), "start", label)]),
      lines.map(([kind, points]) => path(kind, points)),
      this.cursor,
    );
    this.mark(this.marked);
  }
}

/** A range that holds zero and all the values, with a little room to spare. */
function rangeOf(values) {
  const [low, high] = [Math.min(-1, ...values), Math.max(1, ...values)];
  const spare = (high - low) * 0.06;
  return [low - spare, high + spare];
}
