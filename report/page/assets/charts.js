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

/**
 * A horizontal scale with no more ticks than fit.
 * @template {{ticks: object}} Options
 * @param {Options} options
 * @param {number} width in pixels
 */
function fitted(options, width) {
  const maxTicksLimit = Math.min(Math.max(Math.floor(width / 70), 3), 10);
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
      Object.assign(chart.ctx, { strokeStyle: along === "x" ? INK : MUTED, lineWidth: 1, font: FONT });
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
        x: { ...fitted(x.options, host.clientWidth), max: x.place(view.end) },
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
  const right = widthOf(sets.flat().map(({ text }) => text ?? "")) + 8;
  const scale = { ...fitted(x.options, host.clientWidth * 0.8 - right), min: 0, max: most || 1 };
  const rowHeight = sets.length > 1 ? 42 : 34;
  return mount(host, view.rows.length * rowHeight + (sets.length > 1 ? 84 : 56), {
    type: "bar",
    data: { datasets },
    options: {
      indexAxis: "y",
      layout: { padding: { right } },
      scales: { x: scale, y: rowScale(host, view.rows) },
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
  const [least, most] = [Math.min(0, ...ends), Math.max(0, ...ends)].map(x.place);
  const slack = (most - least) * 0.08 || 1;
  const rows = view.rows.map((row) => ({ ...row, text: `${row.text}\n${row.verdict}` }));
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
  const scale = { ...fitted(x.options, host.clientWidth * 0.7), min: least - slack, max: most + slack };
  const grid = {
    ...scale.grid,
    color: (/** @type {import("chart.js").ScriptableScaleContext} */ { tick }) =>
      tick?.value === 0 ? MUTED : scale.grid.color,
  };
  return mount(host, rows.length * 38 + 56, {
    type: "line",
    data: { datasets: [dataset] },
    options: {
      indexAxis: "y",
      layout: { padding: { right: Math.max(110, widthOf(rows.flatMap(({ text }) => text.split("\n")))) + 16 } },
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
 * Names the chosen point and its rival on the chart itself, on the side that has more room.
 * @param {PointsView} view
 * @returns {ChartPlugin}
 */
function callouts(view) {
  return {
    id: "callouts",
    afterDatasetsDraw(chart) {
      const { ctx, chartArea } = chart;
      view.sets.forEach(({ label, style }, set) => {
        const [spot] = chart.getDatasetMeta(set).data;
        if (!["chosen", "other"].includes(style) || !spot || !chart.isDatasetVisible(set)) return;
        const side = spot.x > chartArea.right - 100 ? -1 : 1;
        ctx.save();
        Object.assign(ctx, { font: `600 ${FONT}`, textAlign: side > 0 ? "left" : "right" });
        ctx.fillStyle = style === "chosen" ? VERMILION : INK;
        ctx.fillText(label, spot.x + side * 12, spot.y - (style === "chosen" ? 8 : 22));
        ctx.restore();
      });
    },
  };
}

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
  const swamped = !view.rule || Math.max(...ys) > 10 * view.rule.value;
  const y = scaleFor(view.y, ys, { mayCompress: !signed && swamped });
  /** @type {(right: number, up: number) => {x: number, y: number}} */
  const at = (right, up) => ({ x: x.place(right), y: y.place(up) });
  const datasets = view.sets.map(({ label, style }, set) => ({
    ...POINT_STYLES[style],
    label,
    clip: 12,
    data: sets[set].map((point) => at(point.x, Number(point.value))),
  }));
  const [least, most] = [Math.min(...xs), Math.max(...xs)];
  const slack = view.rule ? (most - least) * 0.06 || most * 0.1 || 1 : 0;
  const ends = [least < 0 ? least - slack : Math.max(0, least - slack), most + slack];
  const across = { ...fitted(x.options, host.clientWidth), min: x.place(ends[0]), max: x.place(ends[1]) };
  const rule = view.rule;
  if (rule || view.diagonal) {
    const data = ends.map((end) => at(end, rule ? rule.value : end));
    datasets.push({ ...POINT_STYLES.rule, label: rule?.label ?? view.diagonal ?? "", clip: 12, data });
  }
  const [suggestedMin, suggestedMax] = [Math.min(...ys), Math.max(...ys)].map(y.place);
  const floor = signed || rule?.value === 0 ? { suggestedMin } : { min: 0 };
  return mount(host, host.clientWidth > 600 ? 360 : 300, {
    type: "scatter",
    data: { datasets },
    options: {
      scales: { x: view.rule ? across : x.options, y: { ...y.options, ...floor, suggestedMax } },
      plugins: {
        legend: { labels: { usePointStyle: true } },
        tooltip: {
          filter: (item) => Boolean(sets[item.datasetIndex]?.[item.dataIndex].text),
          callbacks: { label: (item) => sets[item.datasetIndex][item.dataIndex].text ?? "" },
        },
      },
    },
    plugins: [intervals(sets, "y", y.place), callouts(view)],
  });
}
