// @ts-check
// A flame graph with its controls.
/* global element, button, formatWeight, formatShare, themeColour, legend, Tooltip */
/* global FRAME_KINDS, FlameTree, FlameCanvas */
/* exported FlameView */

class FlameView {
  /**
   * @param {FlameData} data
   * @param {boolean} reversed
   */
  constructor(data, reversed) {
    this.data = data;
    this.compares = data.totals.length === 2;
    this.reversed = reversed;
    this.tree = new FlameTree(data, reversed);
    this.focus = 0;
    /** The side that gives the widths. */
    this.side = 0;
    /** What each side's weights are divided by for the colours of a comparison. */
    this.divisors = data.seconds;

    this.canvas = new FlameCanvas();
    this.tooltip = new Tooltip();
    this.query = element("input", "");
    Object.assign(this.query, { type: "search", placeholder: "Search for text or /regex/", spellcheck: false });
    this.query.setAttribute("aria-label", "Search");
    this.matchedText = element("span", "flame-matched");
    this.matchedText.setAttribute("role", "status");
    this.hint = element("span", "muted flame-hint");
    this.resetButton = button("reset", "Reset zoom", "Show all stacks (Esc)", () => this.zoom(0));
    this.reverseButton = button("reverse", "Reverse", "Start at the innermost frames and show their callers (R)",
      () => this.reverse());
    const tools = element("div", "flame-tools", this.query, this.matchedText, ...this.comparisonTools(),
      this.resetButton, this.reverseButton);
    const footer = element("div", "flame-footer", legend(this.legendEntries()), this.hint);
    this.node = element("div", "flame", tools, this.canvas.node, footer, this.tooltip.node);
    this.listen();
    this.search();
  }

  listen() {
    const { node, canvas } = this.canvas;
    this.query.addEventListener("input", () => this.search());
    node.addEventListener("scroll", () => this.paint());
    canvas.addEventListener("mousemove", (event) => this.hover(event));
    canvas.addEventListener("mouseleave", () => this.hover(null));
    canvas.addEventListener("click", (event) => {
      const box = this.canvas.pointAt(event);
      if (box) this.zoom(box.node);
    });
    document.addEventListener("themechange", () => this.paint());
    // Drawing can change the size that is observed, so it waits for the next frame.
    new ResizeObserver(() => requestAnimationFrame(() => this.draw())).observe(node);
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    const modified = event.ctrlKey || event.metaKey;
    if (event.key === "Escape") {
      if (event.target !== this.query) this.zoom(0);
      this.query.value = "";
      this.query.blur();
      this.search();
    } else if (modified ? event.key === "f" : event.key === "/" && event.target !== this.query) {
      event.preventDefault();
      this.query.focus();
      this.query.select();
    } else if (!modified && event.key.toLowerCase() === "r" && event.target !== this.query) {
      this.reverse();
    }
  }

  /** @returns {HTMLElement[]} */
  comparisonTools() {
    if (!this.compares) return [];
    /** @type {(className: string, labels: string[], action: (index: number) => void) => HTMLElement} */
    const choice = (className, labels, action) => {
      const node = element("select", className, ...labels.map((label) => element("option", "", label)));
      node.addEventListener("change", () => action(node.selectedIndex));
      return node;
    };
    return [
      choice("widths", ["Widths: after", "Widths: before"], (side) => {
        this.side = side;
        if (this.tree.total[side][this.focus] === 0) this.focus = 0;
        this.search();
      }),
      choice("colours", ["Colours: rate", "Colours: share"], (index) => {
        this.divisors = index === 0 ? this.data.seconds : this.data.totals;
        this.paint();
      }),
    ];
  }

  /** @returns {{colour: string, label: string}[]} */
  legendEntries() {
    if (!this.compares) return FRAME_KINDS.filter((_, kind) => this.data.kinds.includes(kind));
    return [
      { colour: "grew", label: "Grew" },
      { colour: "marker", label: "Same" },
      { colour: "shrank", label: "Shrank" },
    ];
  }

  /** @param {number} node */
  zoom(node) {
    this.focus = node;
    this.hover(null);
    this.draw();
    this.canvas.revealFocus();
  }

  reverse() {
    this.reversed = !this.reversed;
    this.tree = new FlameTree(this.data, this.reversed);
    this.focus = 0;
    this.hover(null);
    this.search();
    this.canvas.revealFocus();
  }

  search() {
    const test = nameTest(this.query.value);
    const { least, most } = this.tree.search(test || (() => false), this.side);
    const whole = this.data.totals[this.side];
    const [low, high] = [formatShare(least, whole), formatShare(most, whole)];
    let text = `Matched ${low === high ? `${low} (${formatWeight(least, this.data.unit)})` : `${low} to ${high}`}`;
    if (!test) text = this.query.value ? "Not a regular expression" : "";
    this.matchedText.textContent = text;
    this.draw();
  }

  draw() {
    const { tree, focus } = this;
    const hints = [
      focus === 0 ? "Click a frame to zoom." : `Zoomed to ${tree.name(focus)}.`,
      this.reversed ? "Callers are below." : "Callees are below.",
    ];
    if (tree.cutoff > 0) hints.push(`Paths up to ${Number((100 * tree.cutoff).toPrecision(2))}% are merged.`);
    this.hint.textContent = hints.join(" ");
    this.resetButton.disabled = focus === 0;
    this.reverseButton.setAttribute("aria-pressed", String(this.reversed));
    this.canvas.layOut(tree, this.side, focus);
    this.paint();
  }

  paint() {
    const colours = FRAME_KINDS.map((kind) => themeColour(kind.colour));
    this.canvas.paint((node) => this.tree.name(node),
      this.compares ? this.changeColours() : (node) => colours[this.tree.kind(node)]);
  }

  /**
   * The full colour goes to a frame that is new or gone, and half of it to one that doubled or halved.
   * @returns {(node: number) => string}
   */
  changeColours() {
    const [same, grew, shrank] = ["marker", "grew", "shrank"].map((name) =>
      [1, 3, 5].map((at) => parseInt(themeColour(name).slice(at, at + 2), 16)));
    return (node) => {
      const [after, before] = this.divisors.map((divisor, side) =>
        (divisor > 0 ? this.tree.total[side][node] / divisor : 0));
      const strength = after === before ? 0 : Math.abs(after - before) / Math.max(after, before);
      const target = after > before ? grew : shrank;
      return `rgb(${same.map((value, channel) => Math.round(value + strength * (target[channel] - value)))})`;
    };
  }

  /** @param {MouseEvent | null} event */
  hover(event) {
    const box = this.canvas.pointAt(event);
    if (event && box) this.tooltip.show(event, this.describe(box));
    else this.tooltip.hide();
  }

  /**
   * @param {Box} box
   * @returns {string[]}
   */
  describe({ node, narrow, weight }) {
    const { tree, data } = this;
    /** @type {(amount: number, side: number) => string} */
    const text = (amount, side) => `${formatWeight(amount, data.unit)} (${formatShare(amount, data.totals[side])})`;
    if (narrow) return ["Frames too narrow to draw", text(weight, this.side)];
    if (this.compares) {
      /** @type {(label: string, side: number) => string} */
      const line = (label, side) => {
        const rate = data.seconds[side] > 0 ? tree.total[side][node] / data.seconds[side] : 0;
        return `${label}: ${text(tree.total[side][node], side)}, ${formatWeight(rate, data.unit)} a second`;
      };
      return [tree.name(node), line("Before", 1), line("After", 0)];
    }
    const lines = [tree.name(node), `Total: ${text(weight, 0)}`];
    if (!this.reversed && tree.self[0][node] > 0) lines.push(`Self: ${text(tree.self[0][node], 0)}`);
    if (node !== 0) lines.push(FRAME_KINDS[tree.kind(node)].label);
    return lines;
  }
}

/**
 * @param {string} query Text to find in either case, or a regular expression between slashes.
 * @returns {((name: string) => boolean) | null} Null if the query is empty or malformed.
 */
function nameTest(query) {
  if (query.length > 2 && query.startsWith("/") && query.endsWith("/")) {
    try {
      const pattern = new RegExp(query.slice(1, -1));
      return (name) => pattern.test(name);
    } catch (error) {
      return null;
    }
  }
  const text = query.toLowerCase();
  return text ? (name) => name.toLowerCase().includes(text) : null;
}
