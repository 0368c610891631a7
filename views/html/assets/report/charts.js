// The charts over time, with the findings' episodes above them.
import { breakable, element, withAttributes } from "../common/dom.js";
import { showTooltip, startDrawing, themeColour } from "../common/drawing.js";
import { Memo } from "../common/store.js";
import { Brush } from "./brush.js";
import { Steps, roundStep, stepAround } from "./rows.js";
import { Tracks } from "./tracks.js";

/** @typedef {import("./tracks.js").Track} Track */

const TRACK_HEIGHT = 40;
const LEAST_STEP_WIDTH = 3;

export class Charts {
  /** @param {Axis} axis */
  constructor(axis) {
    this.axis = axis;
    this.steps = new Steps([0, 1], 1);
    /** @type {Track[]} */
    this.tracks = [];
    this.canvas = element("canvas", "");
    this.labels = element("div", "track-labels");
    const surface = element("div", "plot", this.canvas);
    this.node = withAttributes(element("div", "plot-row charts", this.labels, surface),
      { tabindex: 0, role: "application", "aria-label": "Charts. Arrow keys move in time, and with Shift select." });
    const memo = new Memo();
    axis.store.listen(() => memo.get([axis.version, axis.recording.threads()], () => this.draw()));
    new Brush(axis, {
      node: this.node,
      surface,
      cellAt: (x) => stepAround(axis.time(x), this.steps.length),
      cellOf: (time) => stepAround(time, this.steps.length),
      moves: { ArrowLeft: () => -this.steps.length, ArrowRight: () => this.steps.length },
      describe: (cell, point) => showTooltip(point, this.linesAbout(cell)),
    });
  }

  draw() {
    const { axis } = this;
    this.steps = new Steps(axis.view, roundStep(axis.millisIn(LEAST_STEP_WIDTH)));
    this.tracks = new Tracks(axis.recording, this.steps).all();
    const context = startDrawing(this.canvas, axis.width, this.tracks.length * TRACK_HEIGHT);
    this.labels.replaceChildren(...this.tracks.map((track, index) => {
      const scales = this.drawTrack(context, track, (index + 1) * TRACK_HEIGHT - 1);
      const name = element("div", "", ...breakable(track.label.replace(/^(?:[a-z]\w*\.)+(?=[A-Z])/, "")));
      return withAttributes(element("div", "", name, element("div", "muted", scales)), { title: track.label });
    }));
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Track} track
   * @param {number} bottom
   * @returns {string} What its full height stands for.
   */
  drawTrack(context, { layers, leastTop = 0 }, bottom) {
    const { axis, steps } = this;
    const stacked = new Float64Array(steps.count);
    const drawn = layers.filter(({ shape }) => shape !== "text").map((layer) => ({
      ...layer,
      heights: layer.values.map((value, at) => (layer.shape === "area" && value > 0 ? (stacked[at] += value) : value)),
    }));
    const peakOf = (/** @type {boolean} */ ofMarks) => drawn.filter(({ shape }) => (shape === "mark") === ofMarks)
      .reduce((most, { heights }) => heights.reduce((a, b) => (b > a ? b : a), most), 0);
    const peaks = [Math.max(leastTop, peakOf(false)), peakOf(true)];
    context.fillStyle = themeColour("line");
    context.fillRect(0, bottom, axis.width, 1);
    // The highest area goes first, and the others over it.
    const areas = drawn.filter(({ shape }) => shape === "area").reverse();
    for (const { shape, colour, values, heights } of [...areas, ...drawn.filter((layer) => !areas.includes(layer))]) {
      const scale = (TRACK_HEIGHT - 6) / peaks[Number(shape === "mark")];
      context.fillStyle = themeColour(colour);
      heights.forEach((value, at) => {
        if (!(values[at] > 0)) return;
        const [left, right] = [at, at + 1].map((index) => Math.round(axis.x(steps.startOf(index))));
        const height = Math.max(1, Math.min(TRACK_HEIGHT - 6, value * scale));
        context.fillRect(left, bottom - height, right - left, shape === "area" ? height : 1.5);
      });
    }
    const mark = drawn.find(({ shape }) => shape === "mark");
    return `to ${drawn[0].format(peaks[0])}${mark ? `, p99 ${mark.format(peaks[1])}` : ""}`;
  }

  /**
   * @param {Span} cell
   * @returns {string[]}
   */
  linesAbout(cell) {
    const at = this.steps.indexOf(cell[0]);
    const lines = this.tracks.flatMap(({ label, layers }) => {
      const parts = layers.filter(({ values }) => values[at] > 0)
        .map((layer) => `${layer.label} ${layer.format(layer.values[at])}`.trim());
      return parts.length > 0 ? [`${label}: ${parts.join(", ")}`] : [];
    });
    return [this.axis.recording.clock.span(cell, this.steps.length), ...lines];
  }
}
