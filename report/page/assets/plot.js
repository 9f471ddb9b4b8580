/* exported mount, rowScale, fitted, widthOf, intervals */

Object.assign(Chart.defaults, {
  animation: false,
  color: INK,
  maintainAspectRatio: false,
  // Sharp on paper too.
  devicePixelRatio: Math.max(2, devicePixelRatio),
});
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Object.assign(Chart.defaults.plugins.legend, { position: "bottom", align: "start" });
Object.assign(Chart.defaults.plugins.legend.labels, { boxWidth: 14, boxHeight: 10 });

/**
 * @param {HTMLElement} host
 * @param {number} height
 * @param {import("chart.js").ChartConfiguration} configuration
 */
function mount(host, height, configuration) {
  const frame = make("div", host, { className: "plot" });
  frame.style.height = `${height}px`;
  return new Chart(make("canvas", frame), configuration);
}

/**
 * A long name, on two lines at most.
 * @param {string} name
 * @param {number} width in letters
 */
function fold(name, width) {
  if (name.length <= width) return name;
  const cut = name.lastIndexOf(" ", width) + 1 || width;
  const rest = name.slice(cut);
  return [name.slice(0, cut).trimEnd(), rest.length > width ? `…${rest.slice(1 - width)}` : rest];
}

/**
 * @param {HTMLElement} host
 * @param {{label: string}[]} rows
 */
function rowScale(host, rows) {
  return {
    type: /** @type {const} */ ("category"),
    offset: true,
    labels: rows.map((_, index) => String(index)),
    grid: { display: false, drawBorder: false },
    ticks: {
      autoSkip: false,
      callback: (/** @type {number | string} */ index) =>
        fold(rows[Number(index)].label, Math.floor(host.clientWidth / 22)),
    },
  };
}

/**
 * A horizontal scale with no more ticks than fit.
 * @template {{ticks: object}} Options
 * @param {Options} options
 * @param {number} width in pixels
 */
function fitted(options, width) {
  const maxTicksLimit = Math.min(Math.max(Math.floor(width / 70), 5), 10);
  return { ...options, ticks: { ...options.ticks, maxTicksLimit, includeBounds: false } };
}

/** @param {string[]} texts */
function widthOf(texts) {
  const context = contextOf(make("canvas", null));
  context.font = FONT;
  return Math.max(0, ...texts.map((text) => context.measureText(text).width));
}

/**
 * Draws each measure's interval, and with `textAt` its label.
 * @param {Measure[][]} sets as the chart's datasets
 * @param {"x" | "y"} along
 * @param {(value: number) => number} place
 * @param {(end: number, chart: ChartInstance) => number} [textAt] given where the interval ends
 * @returns {ChartPlugin}
 */
function intervals(sets, along, place, textAt) {
  /** @type {(chart: ChartInstance, measure: Measure, across: number) => void} */
  const draw = (chart, { value, margin = 0, text = "" }, across) => {
    if (value === null) return;
    const { ctx, scales } = chart;
    const [low, high] = [value - margin, value + margin].map((end) =>
      scales[along].getPixelForValue(place(end)),
    );
    const first = along === "x" ? Math.max(low, scales.x.left) : Math.min(low, scales.y.bottom);
    const path =
      along === "x"
        ? `M${first} ${across - 4}v8m0 -4H${high}m0 -4v8`
        : `M${across - 4} ${first}h8m-4 0V${high}m-4 0h8`;
    if (Math.abs(high - low) > 1) ctx.stroke(new Path2D(path));
    if (!textAt) return;
    text.split("\n").forEach((line, index, lines) => {
      ctx.fillStyle = index === 0 ? INK : MUTED;
      ctx.fillText(line, textAt(high, chart), across + 14 * (index - (lines.length - 1) / 2));
    });
  };
  return {
    id: "intervals",
    afterDatasetsDraw(chart) {
      chart.ctx.save();
      Object.assign(chart.ctx, {
        strokeStyle: along === "x" ? INK : MUTED,
        lineWidth: 1,
        font: FONT,
      });
      Object.assign(chart.ctx, { textAlign: "left", textBaseline: "middle" });
      sets.forEach((measures, set) => {
        if (!chart.isDatasetVisible(set)) return;
        chart.getDatasetMeta(set).data.forEach((element, index) => {
          draw(chart, measures[index], along === "x" ? element.y : element.x);
        });
      });
      chart.ctx.restore();
    },
  };
}
