// What report/page/*.cpp hands to the page. Times are seconds.

declare const Chart: typeof import("chart.js").Chart;
type ChartInstance = import("chart.js").Chart;
type ChartPlugin = import("chart.js").Plugin;

interface Axis {
  title: string;
  /** "seconds" stands for whichever unit of time suits the figures. */
  unit: string;
}

/** A figure, with half the width of its interval and its label. */
interface Measure {
  value: number | null;
  margin?: number;
  text?: string;
}

interface Line {
  label: string;
  /** The mean over each step. */
  values: number[];
}

interface SeriesView {
  type: "series";
  end: number;
  step: number;
  axis: Axis;
  /** Stacked. */
  areas: Line[];
  limit?: Line;
}

interface BarsView {
  type: "bars";
  axis: Axis;
  sets: string[];
  rows: { label: string; measures: Measure[] }[];
}

interface DifferencesView {
  type: "differences";
  axis: Axis;
  rows: (Measure & { label: string; verdict: string })[];
}

type PointStyle = "line" | "curve" | "reference" | "cloud" | "chosen" | "other";

interface PointsView {
  type: "points";
  x: Axis;
  y: Axis;
  sets: { label: string; style: PointStyle; points: (Measure & { x: number })[] }[];
  /** A level of y. */
  rule?: { value: number; label: string };
  /** The label of the line on which y equals x. */
  diagonal?: string;
}

type Mark = [row: number, time: number];
type Stay = [row: number, from: number, to: number, name: string];
type Placement = [
  stay: number,
  from: number,
  to: number,
  thousandths: number,
  workload: number,
  job: number,
  name: string,
  ending: string,
];

interface TimelineView {
  type: "timeline";
  end: number;
  /** From the top down. */
  pools: { name: string; rows: number; nodesInRow: number }[];
  interruptions: Mark[];
  failures: Mark[];
  preemptions: Mark[];
  /** It has one of these two. */
  detail?: { workloads: string[]; nodes: Stay[]; pods: Placement[] };
  fullness?: { step: number; rows: (number | null)[][] };
}

/** The name is on the button that chooses it. */
type View = { name?: string } & (
  SeriesView | BarsView | DifferencesView | PointsView | TimelineView
);

/** A part of a pod's rectangle. `top` and `bottom` count in rows. */
interface Strip {
  pod: Placement;
  top: number;
  bottom: number;
}

/** The part of a timeline that is in sight: times, and rows. */
interface Sight {
  from: number;
  to: number;
  top: number;
  bottom: number;
}
