/* exported Timeline */

const HINT = "Drag to zoom in, and point at anything to name it. The arrow keys move.";

/**
 * @param {HTMLElement} host
 * @param {TimelineView} view
 */
function addLegend(host, view) {
  const legend = make("p", host, { className: "legend" });
  /** @type {(label: string, colour: string) => void} */
  const add = (label, colour) => {
    const entry = make("span", legend);
    make("i", entry).style.background = colour;
    entry.append(label);
  };
  if (view.detail) {
    const { workloads } = view.detail;
    workloads.slice(0, 6).forEach((name, index) => add(name, colourOf(index)));
    if (workloads.length > 6) add(`${workloads.length - 6} more`, colourOf(6));
    add("Free room", NODE_GREY);
  } else {
    for (const percent of [0, 25, 50, 75, 100]) add(`${percent}%`, shadeOf(percent));
  }
  for (const kind of /** @type {const} */ (["interruptions", "failures", "preemptions"])) {
    if (view[kind].length > 0) make("span", legend, { textContent: MARKS[kind].label });
  }
}

class Timeline {
  /**
   * @param {HTMLElement} host
   * @param {TimelineView} view
   */
  constructor(host, view) {
    this.view = view;
    this.strips = stripsOf(view);
    this.whole = { from: 0, to: view.end, top: 0, bottom: rowsOf(view) };
    this.sight = this.whole;
    /** @type {number | undefined} */
    this.job = undefined;
    /** @type {PointerEvent | undefined} */
    this.press = undefined;

    this.range = this.addButtons(make("div", host, { className: "buttons" }));
    const frame = make("div", host, { className: "plot timeline" });
    frame.style.height = `${Math.min(Math.max(rowsOf(view) * 32, 60), 520) + 44}px`;
    this.canvas = make("canvas", frame, { tabIndex: 0 });
    this.selection = make("div", frame, { className: "selection", hidden: true });
    addLegend(host, view);
    this.status = make("p", host, { className: "status", textContent: HINT });
    this.listen();
    this.watcher = new ResizeObserver(() => this.show(this.sight));
    this.watcher.observe(frame);
    this.show(this.whole);
  }

  destroy() {
    this.watcher.disconnect();
  }

  painter() {
    return new TimelinePainter(this.canvas, this.view, this.strips, this.sight);
  }

  /** @param {Sight} sight */
  show({ from, to, top, bottom }) {
    const times = within((from + to) / 2, to - from, this.whole.to);
    const rows = within((top + bottom) / 2, bottom - top, this.whole.bottom);
    this.sight = { from: times[0], to: times[1], top: rows[0], bottom: rows[1] };
    this.range.textContent = `${showTime(times[0], 3)} to ${showTime(times[1], 3)}`;
    this.painter().paint(this.job);
  }

  /**
   * Scales the sight, and moves it by shares of itself. Rows are scaled only while they are thin.
   * @param {number} factor
   */
  move(factor, right = 0, down = 0) {
    const { from, to, top, bottom } = this.sight;
    const time = (from + to) / 2 + right * (to - from);
    const row = (top + bottom) / 2 + down * (bottom - top);
    const times = ((to - from) * factor) / 2;
    const rows = ((bottom - top) * (factor > 1 || bottom - top > 40 ? factor : 1)) / 2;
    this.show({ from: time - times, to: time + times, top: row - rows, bottom: row + rows });
  }

  /** @param {HTMLElement} bar */
  addButtons(bar) {
    const actions = {
      "Zoom in": () => this.move(0.5),
      "Zoom out": () => this.move(2),
      Earlier: () => this.move(1, -0.5),
      Later: () => this.move(1, 0.5),
      "Whole run": () => this.show(this.whole),
    };
    for (const [textContent, onclick] of Object.entries(actions)) {
      make("button", bar, { textContent, onclick });
    }
    return make("output", bar);
  }

  listen() {
    const { canvas } = this;
    canvas.onpointerdown = (event) => {
      this.press = event;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) =>
      this.press ? this.outline(this.press, event) : this.point(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.release(event);
    canvas.onpointerleave = () => this.explain({ text: HINT });
    canvas.onkeydown = (event) => {
      /** @type {Record<string, number[]>} */
      const moves = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
      if (!(event.key in moves)) return;
      event.preventDefault();
      this.move(1, moves[event.key][0] / 4, moves[event.key][1] / 4);
    };
  }

  /** @param {PointerEvent} event */
  point(event) {
    this.explain(describeSpot(this.view, this.strips, this.painter().spotAt(event)));
  }

  /** @param {{text: string, job?: number}} spot */
  explain({ text, job }) {
    this.status.textContent = text;
    if (job === this.job) return;
    this.job = job;
    this.show(this.sight);
  }

  /**
   * A drag that is nearly level keeps the rows.
   * @param {PointerEvent} press
   * @param {PointerEvent} event
   */
  dragged(press, event) {
    const [a, b] = [press, event].map((each) => this.painter().spotAt(each));
    const times = { from: Math.min(a.time, b.time), to: Math.max(a.time, b.time) };
    if (Math.abs(event.offsetY - press.offsetY) < 16) return { ...this.sight, ...times };
    const rows = [Math.floor(Math.min(a.row, b.row)), Math.ceil(Math.max(a.row, b.row))];
    return { ...times, top: rows[0], bottom: rows[1] };
  }

  /**
   * @param {PointerEvent} press
   * @param {PointerEvent} event
   */
  outline(press, event) {
    const painter = this.painter();
    const { from, to, top, bottom } = this.dragged(press, event);
    this.selection.hidden = false;
    Object.assign(this.selection.style, {
      left: `${painter.x(from)}px`,
      top: `${painter.y(top)}px`,
      width: `${painter.x(to) - painter.x(from)}px`,
      height: `${painter.y(bottom) - painter.y(top)}px`,
    });
  }

  /** @param {PointerEvent} event */
  release(event) {
    const { press } = this;
    this.press = undefined;
    this.selection.hidden = true;
    if (press && event.type === "pointerup" && Math.abs(event.offsetX - press.offsetX) > 4) {
      this.show(this.dragged(press, event));
    }
  }
}
