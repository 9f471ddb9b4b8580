/* exported TimelinePainter, MARKS, shadeOf, NODE_GREY */

const NODE_GREY = "#eceff3";
const MARKS = {
  interruptions: { label: "✕ Node interrupted", shape: "m-3 -3l6 6m0 -6l-6 6" },
  failures: { label: "◆ Node failed", shape: "m0 -4l4 4l-4 4l-4 -4z" },
  preemptions: { label: "▼ Pod preempted", shape: "m-3 -3h6l-3 6z" },
};

/**
 * One hue from light to dark, which reads the same in grey.
 * @param {number} percent
 */
function shadeOf(percent) {
  return `hsl(203 70% ${95 - 0.62 * percent}%)`;
}

class TimelinePainter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {TimelineView} view
   * @param {Strip[]} strips
   * @param {Sight} sight
   */
  constructor(canvas, view, strips, sight) {
    this.view = view;
    this.strips = strips;
    this.sight = sight;
    this.context = contextOf(canvas);
    this.size = { width: canvas.clientWidth, height: canvas.clientHeight };
    this.box = { left: 96, top: 2, width: this.size.width - 112, height: this.size.height - 44 };
  }

  /** @param {number} time */
  x(time) {
    const { from, to } = this.sight;
    return this.box.left + ((time - from) / (to - from)) * this.box.width;
  }

  /** @param {number} row */
  y(row) {
    const { top, bottom } = this.sight;
    return this.box.top + ((row - top) / (bottom - top)) * this.box.height;
  }

  /**
   * The time and the row nearest to a pointer.
   * @param {{offsetX: number, offsetY: number}} pointer
   */
  spotAt({ offsetX, offsetY }) {
    const { box, sight } = this;
    const share = (/** @type {number} */ part) => Math.min(Math.max(part, 0), 1);
    return {
      time: sight.from + share((offsetX - box.left) / box.width) * (sight.to - sight.from),
      row: sight.top + share((offsetY - box.top) / box.height) * (sight.bottom - sight.top),
    };
  }

  /**
   * Fills what is in sight of a rectangle, less a gap if it is large enough to spare one.
   * @param {string} colour
   * @param {Sight} area
   */
  fill(colour, { from, to, top, bottom }, gap = 0) {
    const { sight, context } = this;
    if (to < sight.from || from > sight.to || bottom < sight.top || top > sight.bottom) return;
    const left = this.x(Math.max(from, sight.from));
    const spare = (/** @type {number} */ length) => (length > 3 || gap < 0 ? length - gap : length);
    context.fillStyle = colour;
    context.fillRect(
      left,
      this.y(top),
      spare(this.x(Math.min(to, sight.to)) - left),
      spare(this.y(bottom) - this.y(top)),
    );
  }

  /** @param {number | undefined} job whose pods stand out */
  paint(job) {
    const { context, box, size } = this;
    const ratio = Math.max(2, devicePixelRatio);
    Object.assign(context.canvas, { width: size.width * ratio, height: size.height * ratio });
    context.scale(ratio, ratio);
    context.font = FONT;
    this.paintTimeAxis();
    this.paintPoolNames();
    context.beginPath();
    context.rect(box.left, box.top, box.width, box.height);
    context.clip();
    this.paintPlacements(job);
    this.paintFullness();
    this.paintMarks();
  }

  paintTimeAxis() {
    const { context, box, sight } = this;
    const step = roundStep(((sight.to - sight.from) * 90) / box.width);
    context.textAlign = "center";
    for (let time = Math.ceil(sight.from / step) * step; time <= sight.to; time += step) {
      context.fillStyle = GRID;
      context.fillRect(this.x(time), box.top, 1, box.height + 4);
      context.fillStyle = INK;
      context.fillText(showTime(time, 4), this.x(time), box.top + box.height + 18);
    }
    context.fillStyle = MUTED;
    const title = "Time (days, hours, minutes, seconds)";
    context.fillText(title, box.left + box.width / 2, box.top + box.height + 37);
  }

  paintPoolNames() {
    const { context, box, sight } = this;
    Object.assign(context, { textAlign: "right", textBaseline: "middle" });
    let first = 0;
    let free = 0;
    for (const { name, rows, nodesInRow } of this.view.pools) {
      const top = this.y(Math.max(first, sight.top));
      first += rows;
      const height = this.y(Math.min(first, sight.bottom)) - top;
      if (height <= 0) continue;
      context.fillStyle = MUTED;
      context.fillRect(box.left - 5, top + 1, 2, Math.max(height - 2, 1));
      const middle = Math.max(top + height / 2, 7);
      if (middle < free) continue;
      free = middle + 13;
      const grouped = nodesInRow > 1 && height > 30;
      if (grouped) context.fillText(`${nodesInRow} nodes a row`, box.left - 10, middle + 8, 84);
      context.fillStyle = INK;
      const label = name.length > 14 ? `${name.slice(0, 13)}…` : name;
      context.fillText(label, box.left - 10, middle - (grouped ? 7 : 0), 84);
    }
  }

  /** @param {number | undefined} job */
  paintPlacements(job) {
    for (const [row, from, to] of this.view.detail?.nodes ?? []) {
      this.fill(NODE_GREY, { from, to, top: row + 0.06, bottom: row + 0.94 });
    }
    for (const { pod, top, bottom } of this.strips) {
      const colour = pod[5] === job ? INK : colourOf(pod[4]);
      this.fill(colour, { from: pod[1], to: pod[2], top, bottom }, 0.5);
    }
  }

  paintFullness() {
    const { rows, step } = this.view.fullness ?? { rows: [], step: 0 };
    rows.forEach((cells, row) => {
      cells.forEach((percent, index) => {
        const cell = { from: index * step, to: (index + 1) * step, top: row, bottom: row + 1 };
        // Cells overlap a little, so that no seam shows.
        if (percent !== null) this.fill(shadeOf(percent), cell, -0.5);
      });
    });
  }

  paintMarks() {
    const { context } = this;
    for (const kind of /** @type {const} */ (["interruptions", "failures", "preemptions"])) {
      const { shape } = MARKS[kind];
      const shapes = this.view[kind].map(
        ([row, time]) => `M${this.x(time)} ${this.y(row + 0.5)}${shape}`,
      );
      const path = new Path2D(shapes.join(""));
      Object.assign(context, { strokeStyle: "#fff", lineWidth: 3 });
      context.stroke(path);
      Object.assign(context, { strokeStyle: INK, fillStyle: INK, lineWidth: 1.25 });
      context.stroke(path);
      context.fill(path);
    }
  }
}
