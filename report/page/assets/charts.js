/* exported drawSeries, drawBars, drawDifferences, drawPoints */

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
    if (textAt) ctx.fillText(text, textAt(high, chart), across);
  };
  return {
    id: "intervals",
    afterDatasetsDraw(chart) {
      chart.ctx.save();
      Object.assign(chart.ctx, { strokeStyle: INK, fillStyle: INK, lineWidth: 1, font: FONT });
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

/**
 * @param {HTMLElement} host
 * @param {SeriesView} view
 */
function drawSeries(host, view) {
  const x = scaleFor({ title: "Time", unit: "seconds" }, [view.end]);
  const y = scaleFor(view.axis, []);
  const timeOf = (/** @type {number} */ index) => Math.min(index * view.step, view.end);
  /** @param {Line} line */
  const steps = ({ label, values }) => ({
    label,
    data: [...values, values[values.length - 1]].map((value, index) => ({
      x: x.place(timeOf(index)),
      y: value,
    })),
    stepped: true,
    pointRadius: 0,
  });
  /** @type {import("chart.js").ChartDataset<"line">[]} */
  const datasets = view.areas.map((line, index) => ({
    ...steps(line),
    backgroundColor: view.limit ? "#5ba4cd" : fillOf(index),
    borderWidth: 0,
    fill: index === 0 ? "origin" : "-1",
    order: 1,
  }));
  if (view.limit) {
    const style = { borderColor: INK, backgroundColor: "#fff", borderWidth: 1.25 };
    datasets.push({ ...steps(view.limit), ...style, stack: "limit" });
  }
  return mount(host, 260, {
    type: "line",
    data: { datasets },
    options: {
      interaction: { mode: "index", intersect: false },
      scales: {
        x: { ...x.options, max: x.place(view.end), ticks: { ...x.options.ticks, includeBounds: false } },
        y: { ...y.options, stacked: true, beginAtZero: true, grace: "3%" },
      },
      plugins: { tooltip: { callbacks: { title: ([item]) => showTime(timeOf(item.dataIndex), 3) } } },
    },
  });
}

/**
 * @param {HTMLElement} host
 * @param {BarsView} view
 */
function drawBars(host, view) {
  const sets = view.sets.map((_, set) => view.rows.map((row) => row.measures[set]));
  const x = scaleFor(view.axis, extentOf(sets.flat()));
  const datasets = sets.map((measures, set) => ({
    label: view.sets[set],
    data: measures.map(({ value }) => x.place(value ?? 0)),
    backgroundColor: set === sets.length - 1 ? "#2f8ac0" : "#b5d9ee",
    maxBarThickness: 18,
    categoryPercentage: 0.85,
  }));
  const most = x.place(Math.max(0, ...extentOf(sets.flat())));
  const rowHeight = sets.length > 1 ? 42 : 34;
  return mount(host, view.rows.length * rowHeight + (sets.length > 1 ? 84 : 56), {
    type: "bar",
    data: { datasets },
    options: {
      indexAxis: "y",
      layout: { padding: { right: widthOf(sets.flat().map(({ text }) => text ?? "")) + 8 } },
      scales: { x: { ...x.options, min: 0, suggestedMax: most || 1 }, y: rowScale(host, view.rows) },
      plugins: { legend: { display: sets.length > 1 }, tooltip: { enabled: false } },
    },
    plugins: [intervals(sets, "x", x.place, (end) => end + 6)],
  });
}

/**
 * @param {HTMLElement} host
 * @param {DifferencesView} view
 */
function drawDifferences(host, view) {
  const ends = extentOf(view.rows);
  const x = scaleFor(view.axis, ends);
  const reach = x.place(Math.max(...ends.map(Math.abs))) * 1.05 || 1;
  const rows = view.rows.map((row) => ({ ...row, text: `${row.text}, ${row.verdict}` }));
  /** @type {<Style>(better: Style, worse: Style, neither: Style) => Style[]} */
  const byVerdict = (better, worse, neither) =>
    rows.map(({ verdict }) => (verdict === "better" ? better : verdict === "worse" ? worse : neither));
  /** @type {import("chart.js").ChartDataset<"line">} */
  const dataset = {
    data: rows.map(({ value }) => x.place(value ?? 0)),
    showLine: false,
    pointRadius: 5,
    pointStyle: byVerdict("circle", "rect", "circle"),
    pointBackgroundColor: byVerdict(BLUE, VERMILION, "#fff"),
    pointBorderColor: byVerdict(BLUE, VERMILION, MUTED),
  };
  const scale = { ...x.options, suggestedMin: -reach, suggestedMax: reach };
  const grid = {
    ...scale.grid,
    color: (/** @type {import("chart.js").ScriptableScaleContext} */ { tick }) =>
      tick?.value === 0 ? MUTED : scale.grid.color,
  };
  return mount(host, rows.length * 34 + 56, {
    type: "line",
    data: { datasets: [dataset] },
    options: {
      indexAxis: "y",
      layout: { padding: { right: widthOf(rows.map(({ text }) => text)) + 16 } },
      scales: { x: { ...scale, grid }, y: rowScale(host, rows) },
      plugins: { legend: { display: false }, tooltip: { enabled: false } },
    },
    plugins: [intervals([rows], "x", x.place, (_, chart) => chart.chartArea.right + 12)],
  });
}

/** @type {Record<PointStyle | "rule", Partial<import("chart.js").ChartDataset<"scatter">>>} */
const POINT_STYLES = {
  line: { showLine: true, borderColor: BLUE, backgroundColor: BLUE, borderWidth: 2, pointRadius: 3 },
  curve: { showLine: true, borderColor: BLUE, borderWidth: 2.5, pointRadius: 0, pointStyle: "line" },
  reference: {
    showLine: true,
    borderColor: colourOf(1),
    borderDash: [6, 3],
    borderWidth: 2.5,
    pointRadius: 0,
    pointStyle: "line",
    order: -1,
  },
  cloud: { backgroundColor: `${BLUE}70`, borderWidth: 0, pointRadius: 2.5 },
  chosen: { backgroundColor: VERMILION, borderColor: "#fff", pointRadius: 10, pointStyle: "rectRot" },
  other: { backgroundColor: "#fff0", borderColor: INK, borderWidth: 2, pointRadius: 9, pointStyle: "rect" },
  rule: {
    showLine: true,
    borderColor: MUTED,
    borderDash: [3, 4],
    borderWidth: 1.5,
    pointRadius: 0,
    pointStyle: "line",
  },
};

/**
 * @param {HTMLElement} host
 * @param {PointsView} view
 */
function drawPoints(host, view) {
  const sets = view.sets.map(({ points }) => points.filter(({ value }) => value !== null));
  let xs = sets.flat().map((point) => point.x);
  let ys = [...extentOf(sets.flat()), ...(view.rule ? [view.rule.value] : [])];
  if (view.diagonal) xs = ys = [0, ...xs, ...ys];
  const signed = sets.flat().some(({ value }) => Number(value) < 0);
  const x = scaleFor(view.x, xs, { mayCompress: true });
  const y = scaleFor(view.y, ys, { mayCompress: !signed });
  /** @type {(across: number, up: number) => {x: number, y: number}} */
  const at = (across, up) => ({ x: x.place(across), y: y.place(up) });
  const datasets = view.sets.map(({ label, style }, set) => ({
    ...POINT_STYLES[style],
    label,
    clip: 12,
    data: sets[set].map((point) => at(point.x, Number(point.value))),
  }));
  const ends = [Math.min(...xs), Math.max(...xs)];
  const rule = view.rule;
  if (rule || view.diagonal) {
    const data = ends.map((end) => at(end, rule ? rule.value : end));
    datasets.push({ ...POINT_STYLES.rule, label: rule?.label ?? view.diagonal ?? "", clip: 12, data });
  }
  return mount(host, host.clientWidth > 600 ? 360 : 300, {
    type: "scatter",
    data: { datasets },
    options: {
      scales: { x: x.options, y: { ...y.options, ...(signed || rule?.value === 0 ? {} : { min: 0 }) } },
      plugins: {
        legend: { labels: { usePointStyle: true } },
        tooltip: {
          filter: (item) => Boolean(sets[item.datasetIndex]?.[item.dataIndex].text),
          callbacks: { label: (item) => sets[item.datasetIndex][item.dataIndex].text ?? "" },
        },
      },
    },
    plugins: [intervals(sets, "y", y.place)],
  });
}
