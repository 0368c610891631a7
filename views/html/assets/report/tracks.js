// What each chart shows, step by step.
import { formatNumber, formatShare, formatWeight } from "../common/format.js";
import { LANE_STATES } from "./lane_states.js";
import { Steps, roundStep } from "./rows.js";

/**
 * Areas are stacked, and share a scale with the lines. A mark has a scale of its own. NaN stands for no value.
 * @typedef {object} Layer
 * @property {string} label
 * @property {string} colour
 * @property {"area" | "line" | "mark" | "text"} shape
 * @property {Float64Array} values
 * @property {(value: number) => string} format
 */

/** @typedef {{label: string, layers: Layer[], leastTop?: number}} Track A scale must not blow up a trifle. */
/** @typedef {import("./rows.js").Rows<SeriesData>} Series */

/** The JVM's loads are millionths. */
const FULL_LOAD = 1e6;

export class Tracks {
  /**
   * @param {Recording} recording
   * @param {Steps} steps
   */
  constructor(recording, steps) {
    this.recording = recording;
    this.steps = steps;
    this.jvms = recording.jvms();
    /** By selected JVM and step, the milliseconds that were recorded. */
    this.recorded = this.jvms.map((jvm) => steps.sum((add) => {
      for (const [from, to] of recording.data.jvms[jvm].periods) add(from, to, to - from);
    }));
    this.anyRecorded = this.highest(this.recorded);
  }

  /**
   * @param {Float64Array[]} byJvm
   * @returns {Float64Array}
   */
  highest(byJvm) {
    return byJvm.reduce((most, values) => most.map((value, at) => (value >= values[at] || Number.isNaN(values[at]) ?
      value : values[at])), new Float64Array(this.steps.count).fill(NaN));
  }

  /**
   * @param {Parameters<Steps["sum"]>[0]} feed
   * @returns {Float64Array} For each second that was recorded. A sliver of a step would make a spike of one sample.
   */
  perSecond(feed) {
    return this.steps.sum(feed).map((sum, at) =>
      (this.anyRecorded[at] > 0 ? (1e3 * sum) / Math.max(this.anyRecorded[at], this.steps.length / 2) : NaN));
  }

  /**
   * @param {Rows} rows
   * @param {(row: number) => boolean} accepts
   * @returns {Float64Array}
   */
  rateOfSamples(rows, accepts = () => true) {
    const [threads, { thread, weight }] = [this.recording.threads(), rows.data];
    return this.perSecond((add) => {
      for (let row = 0; row < rows.size; ++row) {
        if (threads[thread[row]] === 1 && accepts(row)) add(rows.start[row], rows.end[row], weight[row]);
      }
    });
  }

  /**
   * @param {Series} series
   * @param {Column} amounts
   * @returns {Float64Array}
   */
  rateOfSeries({ data, start, end }, amounts) {
    const jvms = new Set(this.jvms);
    return this.perSecond((add) =>
      data.jvm.forEach((jvm, row) => jvms.has(jvm) && add(start[row], end[row], amounts[row])));
  }

  /**
   * @param {Series} series
   * @returns {{time: number, value: number}[][]} By selected JVM.
   */
  readings({ data, start, end }) {
    /** @type {Map<number, {time: number, value: number}[]>} */
    const byJvm = new Map(this.jvms.map((jvm) => [jvm, []]));
    data.jvm.forEach((jvm, row) =>
      byJvm.get(jvm)?.push({ time: (start[row] + end[row]) / 2, value: data.weight[row] / data.count[row] }));
    return [...byJvm.values()];
  }

  /**
   * @param {Series} series
   * @param {number} direction 1 if a reading holds until the next, -1 if it is of the time since the last, or 0.
   * @returns {Float64Array} The mean of each step, in the JVM where it is highest.
   */
  levels(series, direction) {
    return this.highest(this.readings(series).map((readings, jvm) => {
      const [sums, times] = [true, false].map((weighs) => this.steps.sum((add) => {
        readings.forEach(({ time, value }, at) => {
          const edge = direction > 0 ? this.recording.data.span[1] : time - Math.max(1e3, series.data.tick);
          const other = direction === 0 ? time + 1 : readings[at + direction]?.time ?? edge;
          add(Math.min(time, other), Math.max(time, other), Math.abs(other - time) * (weighs ? value : 1));
        });
      }));
      return sums.map((sum, at) => (this.recorded[jvm][at] > 0 ? sum / times[at] : NaN));
    }));
  }

  /**
   * @param {Series} series
   * @param {number} share Of the events that began in a step.
   * @returns {Float64Array} The duration that they stay within.
   */
  percentile({ data, start }, share) {
    const { steps } = this;
    const cells = new Steps([steps.first, steps.startOf(steps.count)], data.tick <= steps.length ? steps.length :
      roundStep(data.tick));
    /** @type {number[][]} */
    const rowsByCell = Array.from({ length: cells.count }, () => []);
    const jvms = new Set(this.jvms);
    data.jvm.forEach((jvm, row) => jvms.has(jvm) && rowsByCell[cells.indexOf(start[row])]?.push(row));
    const mean = (/** @type {number} */ row) => data.weight[row] / data.count[row];
    const byCell = rowsByCell.map((rows) => {
      let slower = (1 - share) * rows.reduce((sum, row) => sum + data.count[row], 0);
      return mean(Number(rows.sort((a, b) => mean(b) - mean(a)).find((row) => (slower -= data.count[row]) < 0)));
    });
    return this.anyRecorded.map((_, at) => byCell[cells.indexOf(steps.startOf(at))]);
  }

  /** @returns {Track[]} */
  all() {
    const { recording } = this;
    const ofWhich = this.jvms.length > 1 ? ", highest" : "";
    const ofThreads = recording.store.get("threads").trim() === "" ? "" : ", these threads";
    /** @type {(unit: Unit, suffix?: string) => Layer["format"]} */
    const inUnit = (unit, suffix = "") => (value) => formatWeight(value, unit) + suffix;
    const perSecond = (/** @type {number} */ value) => `${formatNumber(value)}/s`;
    const asLoad = (/** @type {number} */ value) => `${formatNumber((100 * value) / FULL_LOAD)}%`;
    const asThreads = (/** @type {number} */ value) =>
      `${formatNumber(value / 1e9)} thread${value === 1e9 ? "" : "s"}`;
    /**
     * @template Source
     * @param {Source | undefined} source
     * @param {[string, string, Layer["shape"], Layer["format"]]} looks
     * @param {(source: Source) => Float64Array} valuesOf
     * @returns {Layer[]} None without the source.
     */
    const layer = (source, [label, colour, shape, format], valuesOf) =>
      (source ? [{ label, colour, shape, format, values: valuesOf(source) }] : []);
    const [jvmLoad, machineLoad, heapBefore, heapAfter, pauses, throwables] =
      ["jvm-load", "machine-load", "heap-before", "heap-after", "pauses", "throwables"]
        .map((kind) => recording.series.find(({ data }) => data.kind === kind));
    const [cpu, alloc, waits, thrown] = ["cpu", "alloc", "wait", "exceptions"]
      .map((name) => recording.findProfile(name));
    const { activities } = recording.data;

    /** @type {Track[]} */
    const tracks = [{
      label: `CPU load${ofWhich}`,
      leastTop: FULL_LOAD,
      layers: [...layer(jvmLoad, ["JVM", "running", "area", asLoad], (series) => this.levels(series, -1)),
        ...layer(machineLoad, ["Machine", "muted", "line", asLoad], (series) => this.levels(series, -1))],
    }, {
      label: `CPU samples${ofThreads}`,
      layers: layer(cpu?.size ? cpu : undefined, ["", "running", "area", inUnit(cpu?.data.unit || "samples", "/s")],
        (rows) => this.rateOfSamples(rows)),
    }, {
      label: `Heap after GC${ofWhich}`,
      layers: [...layer(heapAfter, ["", "heap", "area", inUnit("bytes")], (series) => this.levels(series, 1)),
        ...layer(heapBefore, ["before it", "muted", "text", inUnit("bytes")], (series) => this.levels(series, 0))],
    }, {
      label: "GC pauses",
      leastTop: 1e7,
      layers: [...layer(pauses, ["longest", "gc", "area", inUnit("nanoseconds")],
        (series) => this.percentile(series, 1)),
        ...layer(pauses, ["paused", "gc", "text", (value) => formatShare(value, 1e9 * this.jvms.length)],
          (series) => this.rateOfSeries(series, series.data.weight))],
    }, {
      label: `Allocation${ofThreads}`,
      layers: layer(alloc, ["", "allocation", "area", inUnit("bytes", "/s")], (rows) => this.rateOfSamples(rows)),
    }, {
      label: `Waits${ofThreads}`,
      leastTop: 1e9,
      layers: LANE_STATES.flatMap(({ label, colour, isWait }, state) =>
        layer(isWait ? waits : undefined, [label, colour, "area", asThreads], (rows) =>
          this.rateOfSamples(rows, (row) => activities[rows.data.activity[row]].state === state))),
    }, {
      label: "Exceptions",
      layers: [...layer(thrown, [`recorded${ofThreads}`, "exceptions", "area", perSecond],
        (rows) => this.rateOfSamples(rows)),
        ...layer(throwables, ["counted by the JVM", "exceptions", thrown ? "line" : "area", perSecond], (series) =>
          this.perSecond((add) => this.readings(series).forEach((readings) => readings.slice(1).forEach((now, at) =>
            add(readings[at].time, now.time, Math.max(0, now.value - readings[at].value))))))],
    }, ...recording.series.filter(({ data }) => data.kind === "event").map((events) => ({
      label: events.data.name,
      layers: [...layer(events, ["", "events", "area", perSecond], () => this.rateOfSeries(events, events.data.count)),
        ...layer(events.data.weight.some((nanos) => nanos > 0) ? events : undefined,
          ["p99 about", "text", "mark", inUnit("nanoseconds")], () => this.percentile(events, 0.99))],
    }))];
    return tracks.filter(({ layers }) => layers.length > 0);
  }
}
