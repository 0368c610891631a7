// @ts-check
// Lays a tree out in rows and paints those that are in view, so the cost follows the pixels and not the tree.
/* global element, themeColour */
/* exported FlameCanvas */

/**
 * A frame, or with `narrow` all the children of `node` that are too narrow to draw.
 * @typedef {{node: number, left: number, width: number, weight: number, narrow: boolean, matches: boolean}} Box
 */

const ROW_HEIGHT = 20;
const LEAST_BOX_WIDTH = 1.5;
const LABEL_PADDING = 4;

class FlameCanvas {
  constructor() {
    this.canvas = element("canvas", "");
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-label", "Flame graph");
    this.cursor = element("div", "flame-cursor");
    this.cursor.hidden = true;
    this.content = element("div", "", this.canvas, this.cursor);
    this.node = element("div", "flame-scroller", this.content);
    /** @type {Box[][]} */
    this.rows = [];
    this.focusRow = 0;
  }

  /**
   * Gives `focus` and its ancestors the full width.
   * @param {FlameTree} tree
   * @param {number} side
   * @param {number} focus
   */
  layOut(tree, side, focus) {
    const total = tree.total[side];
    const fullWidth = this.node.clientWidth;
    const scale = fullWidth / total[focus];
    /** @type {(node: number, left: number, width: number) => Box} */
    const boxOf = (node, left, width) =>
      ({ node, left, width, weight: total[node], narrow: false, matches: tree.isMatch[node] === 1 });

    this.rows = [[boxOf(focus, 0, fullWidth)]];
    for (let node = focus; node !== 0; node = tree.parent[node]) {
      this.rows.push([boxOf(tree.parent[node], 0, fullWidth)]);
    }
    this.rows.reverse();
    this.focusRow = this.rows.length - 1;
    for (let row = this.rows[this.focusRow]; row.length > 0; ) {
      /** @type {Box[]} */
      const below = [];
      for (const { node, left: start } of row.filter((box) => !box.narrow)) {
        let left = start;
        let rest = total[node] - tree.self[side][node];
        let matches = false;
        for (let child = node + 1; child < tree.end[node]; child = tree.end[child]) {
          const width = total[child] * scale;
          if (width >= LEAST_BOX_WIDTH) {
            below.push(boxOf(child, left, width));
            left += width;
            rest -= total[child];
          } else if (tree.matched[child] > 0) {
            matches = true;
          }
        }
        if (rest * scale >= 1) below.push({ node, left, width: rest * scale, weight: rest, narrow: true, matches });
      }
      if (below.length > 0) this.rows.push(below);
      row = below;
    }
    this.content.style.height = `${this.rows.length * ROW_HEIGHT}px`;
  }

  /** Scrolls no further than it must to show the focus and some rows below it. */
  revealFocus() {
    const top = this.focusRow * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.node;
    if (top < scrollTop || top > scrollTop + 0.7 * clientHeight) this.node.scrollTop = top - 2 * ROW_HEIGHT;
  }

  /**
   * @param {(node: number) => string} labelOf
   * @param {(node: number) => string} colourOf
   */
  paint(labelOf, colourOf) {
    const width = this.node.clientWidth;
    const height = Math.min(this.node.clientHeight, this.rows.length * ROW_HEIGHT);
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `12px ${getComputedStyle(this.node).fontFamily}`;
    context.textBaseline = "middle";
    const [text, match, narrow] = ["frame-text", "match", "narrow"].map(themeColour);

    const { scrollTop } = this.node;
    const end = Math.min(this.rows.length, Math.ceil((scrollTop + height) / ROW_HEIGHT));
    for (let row = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT)); row < end; ++row) {
      const top = row * ROW_HEIGHT - scrollTop;
      context.globalAlpha = row < this.focusRow ? 0.55 : 1;
      for (const box of this.rows[row]) {
        const left = Math.round(box.left);
        const boxWidth = Math.round(box.left + box.width) - left;
        context.fillStyle = box.matches ? match : box.narrow ? narrow : colourOf(box.node);
        context.fillRect(left, top, boxWidth > 2 ? boxWidth - 1 : boxWidth, ROW_HEIGHT - 1);
        if (box.narrow || boxWidth < 8 * LABEL_PADDING) continue;
        context.fillStyle = text;
        const label = fitLabel(context, labelOf(box.node), boxWidth - 2 * LABEL_PADDING);
        context.fillText(label, left + LABEL_PADDING, top + ROW_HEIGHT / 2);
      }
    }
  }

  /**
   * Outlines the box under the pointer.
   * @param {MouseEvent | null} event
   * @returns {Box | undefined}
   */
  pointAt(event) {
    const origin = this.content.getBoundingClientRect();
    const x = event ? event.clientX - origin.left : -1;
    const row = event ? Math.floor((event.clientY - origin.top) / ROW_HEIGHT) : -1;
    const box = (this.rows[row] || []).find(({ left, width }) => x >= left && x < left + width);
    this.cursor.hidden = !box;
    this.canvas.style.cursor = box ? "pointer" : "";
    if (box) {
      const place = { left: box.left, top: row * ROW_HEIGHT, width: box.width - 1, height: ROW_HEIGHT - 1 };
      for (const [name, pixels] of Object.entries(place)) this.cursor.style.setProperty(name, `${pixels}px`);
    }
    return box;
  }
}

/**
 * Drops the package first, then the class, then the end.
 * @param {CanvasRenderingContext2D} context
 * @param {string} name
 * @param {number} room In pixels.
 * @returns {string}
 */
function fitLabel(context, name, room) {
  let short = name;
  for (const prefix of [/^(?:[a-z][a-z0-9_]*\.)+(?=[A-Z])/, /^[A-Z][\w$]*\.(?=[a-z])/]) {
    if (context.measureText(short).width <= room) return short;
    short = short.replace(prefix, "");
  }
  const { width } = context.measureText(short);
  if (width <= room) return short;
  let length = Math.floor((short.length * room) / width);
  while (length > 0 && context.measureText(`${short.slice(0, length)}…`).width > room) --length;
  return `${short.slice(0, length)}…`;
}
