/* exported drawSeries, drawBars, drawDifferences */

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
    backgroundColor: view.limit && index === 0 ? "#5ba4cd" : fillOf(index),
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
        y: { ...y.options, stacked: true, beginAtZero: true, suggestedMax: 1, grace: "3%" },
      },
      plugins: {
        tooltip: { callbacks: { title: ([item]) => showTime(timeOf(item.dataIndex), 3) } },
      },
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
    rows.map(({ verdict }) =>
      verdict === "better" ? better : verdict === "worse" ? worse : neither,
    );
  /** @type {import("chart.js").ChartDataset<"line">} */
  const dataset = {
    data: rows.map(({ value }) => x.place(value ?? 0)),
    showLine: false,
    pointRadius: 5,
    pointStyle: byVerdict("circle", "rect", "circle"),
    pointBackgroundColor: byVerdict(BLUE, VERMILION, "#fff"),
    pointBorderColor: byVerdict(BLUE, VERMILION, MUTED),
  };
  const scale = {
    ...fitted(x.options, host.clientWidth * 0.7),
    min: least - slack,
    max: most + slack,
  };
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
      layout: {
        padding: {
          right: Math.max(110, widthOf(rows.flatMap(({ text }) => text.split("\n")))) + 16,
        },
      },
      scales: { x: { ...scale, grid }, y: rowScale(host, rows) },
      plugins: { legend: { display: false }, tooltip: { enabled: false } },
    },
    plugins: [intervals([rows], "x", x.place, (_, chart) => chart.chartArea.right + 12)],
  });
}
