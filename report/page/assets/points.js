/* exported drawPoints */

/** @type {Record<PointStyle | "rule", Partial<import("chart.js").ChartDataset<"scatter">>>} */
const POINT_STYLES = {
  line: {
    showLine: true,
    borderColor: BLUE,
    backgroundColor: BLUE,
    borderWidth: 2,
    pointRadius: 3,
  },
  curve: {
    showLine: true,
    borderColor: BLUE,
    borderWidth: 2.5,
    pointRadius: 0,
    pointStyle: "line",
  },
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
  chosen: {
    backgroundColor: VERMILION,
    borderColor: "#fff",
    pointRadius: 10,
    pointStyle: "rectRot",
  },
  other: {
    backgroundColor: "#fff0",
    borderColor: INK,
    borderWidth: 2,
    pointRadius: 9,
    pointStyle: "rect",
  },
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
  const x = scaleFor(view.x, xs, { mayCompress: Boolean(view.diagonal) });
  const swamped = !view.rule || (view.rule.value > 0 && Math.max(...ys) > 10 * view.rule.value);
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
  const across = {
    ...fitted(x.options, host.clientWidth),
    min: x.place(ends[0]),
    max: x.place(ends[1]),
  };
  const rule = view.rule;
  if (rule || view.diagonal) {
    const data = ends.map((end) => at(end, rule ? rule.value : end));
    datasets.push({
      ...POINT_STYLES.rule,
      label: rule?.label ?? view.diagonal ?? "",
      clip: 12,
      data,
    });
  }
  const [suggestedMin, suggestedMax] = [Math.min(...ys), Math.max(...ys)].map(y.place);
  const floor = signed || rule?.value === 0 ? { suggestedMin } : { min: 0 };
  return mount(host, host.clientWidth > 600 ? 360 : 300, {
    type: "scatter",
    data: { datasets },
    options: {
      scales: { x: view.rule ? across : x.options, y: { ...y.options, ...floor, suggestedMax } },
      plugins: {
        legend: { labels: { usePointStyle: true, boxHeight: 7 } },
        tooltip: {
          filter: (item) => Boolean(sets[item.datasetIndex]?.[item.dataIndex].text),
          callbacks: { label: (item) => sets[item.datasetIndex][item.dataIndex].text ?? "" },
        },
      },
    },
    plugins: [intervals(sets, "y", y.place), callouts(view)],
  });
}
