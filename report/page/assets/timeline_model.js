/* exported rowsOf, stripsOf, describeSpot, within */

/** @param {TimelineView} view */
function rowsOf(view) {
  return view.pools.reduce((sum, pool) => sum + pool.rows, 0);
}

/**
 * Gives each pod of one node the lowest room that is free at its binding, in several strips if the
 * room is in pieces. Heights are thousandths of the node.
 * @param {Placement[]} pods
 */
function pack(pods) {
  const changes = pods.flatMap((pod) => [
    { time: pod[1], binds: 1, pod },
    { time: pod[2], binds: 0, pod },
  ]);
  changes.sort((a, b) => a.time - b.time || a.binds - b.binds);
  /** @type {Strip[]} */
  const strips = [];
  /** @type {Strip[]} */
  let present = [];
  for (const { binds, pod } of changes) {
    if (!binds) {
      present = present.filter((strip) => strip.pod !== pod);
      continue;
    }
    let wanted = Math.max(pod[3], 5);
    let floor = 0;
    for (const above of [...present, { bottom: Infinity, top: Infinity }]) {
      const height = Math.min(wanted, above.bottom - floor);
      if (height > 0) {
        const strip = { pod, bottom: floor, top: floor + height };
        strips.push(strip);
        present.push(strip);
        wanted -= height;
      }
      floor = above.top;
    }
    present.sort((a, b) => a.bottom - b.bottom);
  }
  return strips;
}

/** @param {TimelineView} view */
function stripsOf({ detail }) {
  if (!detail) return [];
  /** @type {Placement[][]} */
  const byNode = detail.nodes.map(() => []);
  for (const pod of detail.pods) if (pod[2] > pod[1]) byNode[pod[0]].push(pod);
  return byNode.flatMap((pods, node) => {
    const strips = pack(pods);
    // Shares of different resources can sum to more than the node.
    const whole = strips.reduce((most, strip) => Math.max(most, strip.top), 1000);
    const level = (/** @type {number} */ height) =>
      detail.nodes[node][0] + 0.94 - (0.88 * height) / whole;
    return strips.map(({ pod, top, bottom }) => ({ pod, top: level(top), bottom: level(bottom) }));
  });
}

/**
 * What there is at a time and a row, in words, and the job if it is a pod.
 * @param {TimelineView} view
 * @param {Strip[]} strips
 * @param {{time: number, row: number}} spot
 * @returns {{text: string, job?: number}}
 */
function describeSpot({ detail, fullness }, strips, { time, row }) {
  /** @type {(from: number, to: number) => string} */
  const span = (from, to) => `${showTime(from, 4)} to ${showTime(to, 4)}`;
  if (!detail) {
    const percent = fullness?.rows[Math.floor(row)]?.[Math.floor(time / fullness.step)] ?? null;
    return {
      text: `At ${showTime(time, 3)}: ${percent === null ? "no node" : `${percent}% full`}`,
    };
  }
  const strip = strips.find(
    ({ pod, top, bottom }) => top <= row && row < bottom && pod[1] <= time && time < pod[2],
  );
  if (strip) {
    const [node, from, to, , , job, name, ending] = strip.pod;
    const text = `${name} on ${detail.nodes[node][3]}, ${span(from, to)}, ${ending || "succeeded"}`;
    return { text, job };
  }
  const node = detail.nodes.find(
    ([at, from, to]) => at === Math.floor(row) && from <= time && time < to,
  );
  return { text: node ? `Node ${node[3]}, ${span(node[1], node[2])}` : "No node" };
}

/**
 * The range of that middle and length, moved and cut to lie between 0 and `limit`.
 * @param {number} middle
 * @param {number} length
 * @param {number} limit
 */
function within(middle, length, limit) {
  const kept = Math.min(Math.max(length, 1), limit);
  const start = Math.min(Math.max(middle - kept / 2, 0), limit - kept);
  return [start, start + kept];
}
