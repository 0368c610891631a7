// @ts-check
// A flame graph's data, as flame_graph.cc writes it, and the tree that is made of it.
/* exported FRAME_KINDS, FlameTree */

/**
 * A side is one set of weights: 0 is the profile, and in a comparison 1 is the profile before.
 * @typedef {object} FlameData
 * @property {string} title
 * @property {string} subtitle
 * @property {Unit} unit
 * @property {number[]} seconds By side.
 * @property {number[]} totals By side.
 * @property {string[]} names By function.
 * @property {number[]} kinds By function, an index into FRAME_KINDS.
 * @property {number[][]} functionTotals By side and function, the weight of the stacks that hold it.
 * @property {number[]} frames For each frame, its function and its line or 0.
 * @property {{cutoff: number, paths: number[][]}[]} trees From the roots, and from the leaves. A path is its
 *   depth, a total and a self weight for each side, and frames of which each is the only child of the last.
 */

/** In the order of FrameKind in frame_table.h. */
const FRAME_KINDS = [
  { colour: "application", label: "Application" },
  { colour: "jdk", label: "JDK" },
  { colour: "native", label: "Native" },
  { colour: "jvm", label: "JVM (C++)" },
  { colour: "kernel", label: "Kernel" },
  { colour: "thread", label: "Thread" },
  { colour: "class", label: "Class" },
  { colour: "marker", label: "Not recorded" },
];

/** Nodes are numbered in preorder from the root, 0, so the subtree of `node` ends before `end[node]`. */
class FlameTree {
  /**
   * @param {FlameData} data
   * @param {boolean} reversed
   */
  constructor(data, reversed) {
    const { cutoff, paths } = data.trees[reversed ? 1 : 0];
    const head = 1 + 2 * data.totals.length;
    this.data = data;
    this.cutoff = cutoff;
    this.size = paths.reduce((size, path) => size + path.length - head, 1);
    this.frame = new Int32Array(this.size);
    this.parent = new Int32Array(this.size);
    this.end = new Int32Array(this.size).map((_, node) => node + 1);
    this.total = data.totals.map((total) => new Float64Array(this.size).fill(total, 0, 1));
    this.self = data.totals.map(() => new Float64Array(this.size));
    this.isMatch = new Uint8Array(this.size);
    /** The weight that matches the search at or below each node. */
    this.matched = new Float64Array(this.size);

    const lastAtDepth = [0];
    let node = 0;
    for (const path of paths) {
      for (let at = head, depth = path[0]; at < path.length; ++at, ++depth) {
        this.frame[++node] = path[at];
        this.parent[node] = lastAtDepth[depth];
        lastAtDepth[depth + 1] = node;
        for (let side = 0; side < this.total.length; ++side) this.total[side][node] = path[1 + 2 * side];
      }
      for (let side = 0; side < this.self.length; ++side) this.self[side][node] = path[2 + 2 * side];
    }
    for (; node > 0; --node) this.end[this.parent[node]] = Math.max(this.end[this.parent[node]], this.end[node]);
  }

  /**
   * @param {number} node Not the root.
   * @returns {number}
   */
  functionOf(node) {
    return this.data.frames[2 * this.frame[node]];
  }

  /**
   * @param {number} node
   * @returns {string}
   */
  name(node) {
    if (node === 0) return "all";
    const line = this.data.frames[2 * this.frame[node] + 1];
    return this.data.names[this.functionOf(node)] + (line > 0 ? `:${line}` : "");
  }

  /**
   * @param {number} node
   * @returns {number} An index into FRAME_KINDS.
   */
  kind(node) {
    return node === 0 ? FRAME_KINDS.length - 1 : this.data.kinds[this.functionOf(node)];
  }

  /**
   * Marks the nodes whose function passes `test`, and finds the weight of the stacks that hold one. That is
   * a range when several functions match and the tree leaves narrow paths out.
   * @param {(name: string) => boolean} test
   * @param {number} side
   * @returns {{least: number, most: number}}
   */
  search(test, side) {
    const matches = this.data.names.map(test);
    this.matched.fill(0);
    // The weight of the stacks that the tree holds whole, and that have no match.
    const unmatched = this.self[side].slice();
    for (let node = this.size - 1; node > 0; --node) {
      this.isMatch[node] = matches[this.functionOf(node)] ? 1 : 0;
      if (this.isMatch[node]) this.matched[node] = this.total[side][node];
      else unmatched[this.parent[node]] += unmatched[node];
      this.matched[this.parent[node]] += this.matched[node];
    }
    const seen = this.matched[0];
    if (this.cutoff === 0) return { least: seen, most: seen };
    const totals = this.data.functionTotals[side].filter((_, index) => matches[index]);
    return {
      least: totals.reduce((most, total) => Math.max(most, total), seen),
      most: Math.min(totals.reduce((sum, total) => sum + total, 0), this.data.totals[side] - unmatched[0]),
    };
  }
}
