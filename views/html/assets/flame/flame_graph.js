// A flame graph that follows the store, the mouse and the keys.
import { element, onKeys } from "../common/dom.js";
import { blendColours, hideTooltip, showTooltip, themeColour, themeName } from "../common/drawing.js";
import { formatShare, formatWeight } from "../common/format.js";
import { Memo } from "../common/store.js";
import { FlameCanvas } from "./flame_canvas.js";
import { NO_FRAME } from "./paths.js";
import { changeOf, divisorsOf } from "./side.js";
import { FlameTree } from "./tree.js";

/** @typedef {import("./flame_canvas.js").Box} Box */

export class FlameGraph {
  /**
   * @param {Store} store Has "zoom" as frames from the root, and "callers" as the same in the reversed tree.
   * @param {Paths} paths
   * @param {Shown} shown
   */
  constructor(store, paths, shown) {
    this.store = store;
    this.paths = paths;
    this.shown = shown;
    /** @type {Matches | null} */
    this.matches = null;
    this.tree = new FlameTree(paths, [], { lines: false, reversed: false, callee: NO_FRAME, slack: 0 });
    this.zoomed = this.tree.root;
    /** The frame that the keys are at. */
    this.cursor = this.zoomed;
    this.canvas = new FlameCanvas();
    this.emptyText = element("p", "flame-empty muted", "No samples here.");
    this.node = this.canvas.node;
    this.node.append(this.emptyText);
    /** @type {Memo<FlameTree>} */
    this.treeMemo = new Memo();
    /** @type {Record<string, Memo<void>>} */
    this.memos = { layout: new Memo(), zoom: new Memo(), paint: new Memo() };
    this.listen();
  }

  listen() {
    const { node, canvas } = this;
    node.addEventListener("scroll", () => this.paint());
    node.addEventListener("mousemove", (event) => this.describe(canvas.boxAt(event), event));
    node.addEventListener("mouseleave", () => this.describe(undefined, null));
    node.addEventListener("click", (event) => {
      const box = canvas.boxAt(event);
      if (box) this.zoom(box.node);
    });
    const widest = (/** @type {FlameNode[]} */ nodes) => nodes.sort((a, b) => b.drawn.weight - a.drawn.weight)[0];
    onKeys(node, {
      ArrowUp: () => this.moveTo(this.cursor.parent || this.cursor),
      ArrowDown: () => this.moveTo(widest([...this.tree.childrenOf(this.cursor)]) || this.cursor),
      ArrowLeft: () => this.moveAlongRow(-1),
      ArrowRight: () => this.moveAlongRow(1),
      Home: () => this.moveTo(this.zoomed),
      Enter: () => this.zoom(this.cursor),
      " ": () => this.zoom(this.cursor),
      Backspace: () => this.zoom(this.zoomed.parent || this.zoomed),
    });
  }

  /**
   * @param {string} key
   * @returns {number[]}
   */
  framesIn(key) {
    const frames = this.store.get(key).split(".").map((digits) => parseInt(digits, 36));
    return frames.filter((frame) => frame >= 0 && frame < this.paths.keysWithLines.length);
  }

  /**
   * @param {Shown} shown
   * @param {Matches | null} matches
   */
  update(shown, matches) {
    const { store, canvas, node } = this;
    const [lines, reversed] = [store.get("lines") !== "", store.get("reverse") !== ""];
    const swapped = shown.sides.length === 2 && store.get("widths") !== "";
    const [callee = NO_FRAME] = reversed ? this.framesIn("zoom").slice(-1) : [];
    const sides = swapped ? [...shown.sides].reverse() : shown.sides;
    Object.assign(this, { shown, matches });
    const tree = this.tree = this.treeMemo.get([shown, swapped, lines, reversed, callee],
      () => new FlameTree(this.paths, sides, { lines, reversed, callee, slack: shown.slack }));
    const zoomed = this.zoomed = tree.follow(this.framesIn(reversed ? "callers" : "zoom"));
    this.memos.layout.get([zoomed, node.clientWidth], () => canvas.layOut(tree, zoomed));
    this.memos.zoom.get([zoomed, matches], () => this.revealSubject());
    this.emptyText.hidden = zoomed.drawn.weight > 0;
    this.memos.paint.get([canvas.rows, matches, node.clientHeight, store.get("colours"), themeName()], () => {
      canvas.outline(canvas.pointer, undefined);
      canvas.outline(canvas.cursor, this.boxOf(this.cursor));
      this.paint();
    });
  }

  /** Scrolls to the widest match. Without one, to the zoomed frame, or past a framework to the user's code. */
  revealSubject() {
    const { canvas, zoomed } = this;
    const [match] = this.matchingBoxes();
    const own = canvas.zoomRow > 0 || this.tree.direction < 0 ? undefined : canvas.rows.flat().find((box) =>
      !box.narrow && 4 * box.width > this.node.clientWidth && this.paths.kind(box.node.frame).colour === "application");
    this.cursor = match && canvas.zoomRow === 0 ? match.node : zoomed;
    if (canvas.zoomRow === 0) this.node.scrollTop = 0;
    canvas.reveal((match || own || { row: canvas.zoomRow }).row, 0.6);
  }

  /** @returns {Box[]} The widest first. */
  matchingBoxes() {
    if (!this.matches) return [];
    const boxes = this.canvas.rows.slice(this.canvas.zoomRow).flat().filter((box) => !box.narrow && this.isMatch(box));
    return boxes.sort((a, b) => b.width - a.width);
  }

  /**
   * @param {Box} box
   * @returns {boolean}
   */
  isMatch({ node, narrow }) {
    const { matches, tree: { direction, sides } } = this;
    if (!matches) return false;
    if (!narrow) return matches.has(node, direction);
    return narrow.some((child) => matches.weightFrom(child, direction, sides[0]) > 0);
  }

  /** @param {number} step How many matches to go on by. */
  goToMatch(step) {
    const boxes = this.matchingBoxes();
    const index = boxes.findIndex((box) => box.node === this.cursor);
    this.node.focus();
    if (boxes.length > 0) this.moveTo(boxes[index < 0 ? 0 : (index + step + boxes.length) % boxes.length].node);
  }

  /** @param {FlameNode} node */
  zoom(node) {
    const frames = node.lineage().slice(1).map(({ frame }) => frame.toString(36)).join(".");
    this.store.set(this.tree.direction < 0 ? { callers: frames } : { zoom: frames, callers: "" });
  }

  /** In a graph of callers, goes first to all of them and then to all stacks. */
  zoomOut() {
    this.store.set(this.tree.direction < 0 && this.zoomed.parent ? { callers: "" } : { zoom: "", callers: "" });
  }

  /**
   * @param {FlameNode} node
   * @returns {Box | undefined} Its own, or the one that stands for it and other narrow frames.
   */
  boxOf(node) {
    const row = this.canvas.rows[node.lineage().length - 1] || [];
    return row.find((box) => (box.narrow ? box.narrow.includes(node) : box.node === node));
  }

  /** @param {number} step */
  moveAlongRow(step) {
    const box = this.boxOf(this.cursor);
    const nodes = box ? this.canvas.rows[box.row].flatMap(({ node, narrow }) => narrow || [node]) : [];
    this.moveTo(nodes[nodes.indexOf(this.cursor) + step] || this.cursor);
  }

  /** @param {FlameNode} node */
  moveTo(node) {
    const box = this.boxOf(node);
    if (!box) return;
    this.cursor = node;
    this.canvas.outline(this.canvas.cursor, box);
    this.canvas.reveal(box.row, 0.2);
    const { left, bottom } = this.canvas.cursor.getBoundingClientRect();
    showTooltip({ clientX: left, clientY: bottom - 10 }, this.linesAbout(node));
  }

  /**
   * @param {FlameNode} node
   * @returns {number} As changeOf() gives it.
   */
  change(node) {
    const { sides } = this.shown;
    const amounts = this.tree.sides[0] === sides[0] ? [node.drawn, node.other] : [node.other, node.drawn];
    return changeOf(amounts, divisorsOf(sides, this.store.get("colours") !== ""));
  }

  paint() {
    // In a comparison the colours are taken, so a match is underlined.
    const compares = this.shown.sides.length === 2;
    /** @type {(box: Box) => string} */
    const colourOf = (box) => {
      if (!compares && this.isMatch(box)) return themeColour("match");
      if (box.narrow) return themeColour("narrow");
      if (!compares) return themeColour(this.paths.kind(box.node.frame).colour);
      const change = this.change(box.node);
      return blendColours("marker", change > 0 ? "grew" : "shrank", change === 0 ? 0 : 0.2 + 0.8 * Math.abs(change));
    };
    this.canvas.paint((node) => this.tree.name(node), colourOf, (box) => compares && this.isMatch(box));
  }

  /**
   * @param {Box | undefined} box
   * @param {MouseEvent | null} event
   */
  describe(box, event) {
    this.canvas.outline(this.canvas.pointer, box);
    this.node.style.cursor = box ? "pointer" : "";
    if (!box || !event) return hideTooltip();
    if (!box.narrow) return showTooltip(event, this.linesAbout(box.node));
    const weight = box.narrow.reduce((sum, node) => sum + node.drawn.weight, 0);
    showTooltip(event, ["Frames too narrow to draw", this.weightText(weight)]);
  }

  /**
   * @param {number} weight
   * @param {number} zoomedWeight The part of it that is in the zoomed frame, or -1 if that does not apply.
   * @returns {string}
   */
  weightText(weight, zoomedWeight = weight) {
    const { zoomed, shown, tree: { sides: [side] } } = this;
    const whole = side === shown.sides[0] ? shown.whole : side.label.toLowerCase();
    const text = `${formatWeight(weight, shown.unit)}, ${formatShare(weight, side.total)} of ${whole}`;
    if (zoomed.frame === NO_FRAME || zoomedWeight < 0) return text;
    return `${text}, ${formatShare(zoomedWeight, zoomed.drawn.weight)} of the zoomed frame`;
  }

  /**
   * @param {FlameNode} node
   * @returns {string[]}
   */
  linesAbout(node) {
    const { tree, shown: { sides, unit } } = this;
    const lines = [tree.name(node)];
    if (sides.length === 1) {
      const isAbove = !node.lineage().includes(this.zoomed);
      lines.push(`Total: ${this.weightText(node.drawn.weight, isAbove ? -1 : node.drawn.weight)}`);
      const self = tree.direction > 0 ? tree.selfWeight(node) : 0;
      if (self > 0) lines.push(`Self: ${this.weightText(self, isAbove ? -1 : self)}`);
      return node.frame === NO_FRAME ? lines : [...lines, this.paths.kind(node.frame).label];
    }
    for (const side of [...sides].reverse()) {
      const { weight } = side === tree.sides[0] ? node.drawn : node.other;
      const rate = side.seconds > 0 ? `, ${formatWeight(weight / side.seconds, unit)} a second` : "";
      lines.push(`${side.label}: ${formatWeight(weight, unit)} (${formatShare(weight, side.total)})${rate}`);
    }
    const change = this.change(node);
    lines.push(change === 0 ? "The same, or within noise" : change > 0 ? "More" : "Less");
    if (node.lineage().some((each) => each.isLoose)) lines.push("Matched across frames that only one side has");
    return lines;
  }
}
