/* exported showTime, timeUnitFor, roundStep, scaleFor, extentOf */

const TIME_UNITS = [
  { name: "days", letter: "d", seconds: 86400 },
  { name: "hours", letter: "h", seconds: 3600 },
  { name: "minutes", letter: "m", seconds: 60 },
  { name: "seconds", letter: "s", seconds: 1 },
];

/** @param {number} number */
function showNumber(number) {
  return number.toLocaleString("en-US", { maximumSignificantDigits: 7 }).replace("-", "−");
}

/**
 * Its two largest units, as muster prints a duration: "3d4h". More, if asked.
 * @param {number} seconds
 */
function showTime(seconds, units = 2) {
  if (seconds < 60) return `${Number(seconds.toPrecision(3))}s`;
  const first = TIME_UNITS.findIndex((unit) => seconds >= unit.seconds);
  let text = "";
  let rest = Math.round(seconds);
  for (const unit of TIME_UNITS.slice(first, first + units)) {
    if (rest >= unit.seconds) text += Math.floor(rest / unit.seconds) + unit.letter;
    rest %= unit.seconds;
  }
  return text;
}

/** @param {number} span in seconds */
function timeUnitFor(span) {
  return TIME_UNITS.find((unit) => span >= 3 * unit.seconds) ?? TIME_UNITS[3];
}

/**
 * The shortest round time that is at least this long.
 * @param {number} seconds
 */
function roundStep(seconds) {
  const steps = [1, 5, 15, 30, 60, 300, 900, 1800, 3600, 10800, 21600, 43200, 86400, 172800];
  return steps.find((step) => step >= seconds) ?? Math.ceil(seconds / 604800) * 604800;
}

/**
 * The ends of the measures' intervals.
 * @param {Measure[]} measures
 */
function extentOf(measures) {
  return measures.flatMap(({ value, margin = 0 }) =>
    value === null ? [] : [value - margin, value + margin],
  );
}

/**
 * @param {string} title
 * @param {(value: number) => string} label
 */
function scaleOptions(title, label) {
  // A long title would be cut off beside a chart.
  const text = title.length > 44 ? title.split(/ (?=\([^(]*$)/) : title;
  return {
    type: /** @type {const} */ ("linear"),
    title: { display: true, text, color: MUTED },
    grid: { color: GRID, drawBorder: false, tickLength: 6, tickColor: "transparent" },
    ticks: {
      maxTicksLimit: 8,
      autoSkipPadding: 12,
      maxRotation: 0,
      callback: (/** @type {number | string} */ value) => label(Number(value)),
    },
  };
}

/**
 * Times that differ a hundredfold get a scale that is logarithmic, but for its start at zero.
 * @param {Axis} axis
 * @param {number} most
 */
function compressedScale(axis, most) {
  const knee = most > 3600 ? 10 : 1;
  const place = (/** @type {number} */ seconds) => Math.log10(1 + Math.max(0, seconds) / knee);
  const round = [0, 10, 60, 600, 3600, 21600, 86400, 604800, 2592000];
  const ticks = round.filter((seconds) => place(seconds) <= place(most) * 1.05);
  const label = (/** @type {number} */ at) => showTime(Math.round((10 ** at - 1) * knee));
  const options = {
    ...scaleOptions(`${axis.title} (time, log scale)`, label),
    min: 0,
    max: place(most) * 1.05,
    afterBuildTicks: (/** @type {import("chart.js").Scale} */ scale) => {
      scale.ticks = ticks.map((seconds) => ({ value: place(seconds) }));
    },
  };
  return { place, options };
}

/**
 * Chart.js's options for an axis that holds `values`, and where on it a value lies.
 * @param {Axis} axis
 * @param {number[]} values
 */
function scaleFor(axis, values, { mayCompress = false } = {}) {
  const most = values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  const timed = axis.unit === "seconds";
  const small = values.filter((value) => value < most / 30).length;
  if (timed && mayCompress && most >= 600 && small > values.length / 3) {
    return compressedScale(axis, most);
  }
  const unit = timed ? timeUnitFor(most) : { name: axis.unit, seconds: 1 };
  return {
    place: (/** @type {number} */ value) => value / unit.seconds,
    options: scaleOptions(unit.name ? `${axis.title} (${unit.name})` : axis.title, showNumber),
  };
}
