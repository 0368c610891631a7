// Stacks merged by their common beginnings. A node gets its children when they are first asked for, so the work
// follows what is drawn, and nothing is left out of a weight.
import { NO_FRAME } from "./paths.js";

/**
 * The stacks of one side that pass through a node.
 * @typedef {object} Flow
 * @property {Int32Array} steps For each stack its path, and where in Paths.frames it goes on.
 * @property {number} weight
 * @property {number} squares
 */

/** @type {Flow} */
const NO_FLOW = { steps: new Int32Array(), weight: 0, squares: 0 };
const NO_CHILD = -1;

export class FlameNode {
  /**
   * @param {FlameNode | null} parent
   * @param {number} frame Any one of those that it merges.
   */
  constructor(parent, frame) {
    this.parent = parent;
    this.frame = frame;
    /** Of the side that gives the widths, and of the one that it is compared with. */
    this.drawn = NO_FLOW;
    this.other = NO_FLOW;
    /** Whether `other` has stacks that differ by some frames. */
    this.isLoose = false;
    /** @type {FlameNode[] | null} */
    this.children = null;
  }

  /** @returns {FlameNode[]} From the root to this node. */
  lineage() {
    const nodes = [];
    for (let node = /** @type {FlameNode | null} */ (this); node; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }
}

export class FlameTree {
  /**
   * @param {Paths} paths
   * @param {Side[]} sides The first gives the widths.
   * @param {{lines: boolean, reversed: boolean, callee: number, slack: number}} options A reversed tree starts
   *   at the frame `callee`, or with NO_FRAME at the innermost frames.
   */
  constructor(paths, sides, { lines, reversed, callee, slack }) {
    this.paths = paths;
    this.sides = sides;
    this.lines = lines;
    this.keys = paths.keys(lines);
    this.direction = reversed ? -1 : 1;
    this.slack = slack;
    this.root = new FlameNode(null, reversed ? callee : NO_FRAME);
    /** Of the node that is being opened: by key a child's number, and by stack the child that it goes to. */
    this.childByKey = new Int32Array(paths.keysWithLines.length).fill(NO_CHILD);
    this.routes = new Int32Array(paths.size);
    [this.root.drawn = NO_FLOW, this.root.other = NO_FLOW] = sides.map((side) => this.enter(side));
  }

  /**
   * @param {Side} side
   * @returns {Flow}
   */
  enter(side) {
    const { paths: { frames, start, end, size }, keys, root, direction } = this;
    const steps = new Int32Array(2 * size);
    let [length, weight, squares] = [0, 0, 0];
    for (let path = 0; path < size; ++path) {
      if (side.weights[path] === 0) continue;
      let at = direction > 0 ? start[path] : end[path] - 1;
      if (root.frame !== NO_FRAME) {
        while (at >= start[path] && keys[frames[at]] !== keys[root.frame]) --at;
        if (at-- < start[path]) continue;
      }
      steps[length++] = path;
      steps[length++] = at;
      weight += side.weights[path];
      squares += side.squares[path];
    }
    return { steps: steps.subarray(0, length), weight, squares };
  }

  /**
   * @param {FlameNode} node
   * @returns {FlameNode[]} By name, so that a frame keeps its place from one selection to the next.
   */
  childrenOf(node) {
    if (node.children) return node.children;
    const { paths, keys, childByKey, sides } = this;
    /** @type {FlameNode[]} */
    const children = [];
    this.route(node.drawn.steps, (frame) => children.push(new FlameNode(node, frame)) - 1);
    this.divide(node.drawn.steps, sides[0], children.length).forEach((flow, child) => (children[child].drawn = flow));
    if (node.other.steps.length > 0) {
      this.route(node.other.steps, () => NO_CHILD);
      const steps = this.slack > 0 ? this.routeStrays(node.other.steps, children) : node.other.steps;
      this.divide(steps, sides[1], children.length).forEach((flow, child) => (children[child].other = flow));
    }
    for (const child of children) childByKey[keys[child.frame]] = NO_CHILD;
    const { names, functions, lines } = paths.data;
    node.children = children.sort(({ frame: a }, { frame: b }) =>
      (functions[a] === functions[b] ? lines[a] - lines[b] : names[functions[a]] < names[functions[b]] ? -1 : 1));
    return children;
  }

  /**
   * Fills `routes`.
   * @param {Int32Array} steps
   * @param {(frame: number) => number} addChild
   */
  route(steps, addChild) {
    const { paths: { frames }, keys, childByKey, routes } = this;
    const count = steps.length >> 1;
    // Nearly each of these reads misses the cache. In a loop of their own, many are under way at once.
    for (let stack = 0; stack < count; ++stack) routes[stack] = frames[steps[2 * stack + 1]];
    for (let stack = 0; stack < count; ++stack) {
      const frame = routes[stack];
      if (frame !== NO_FRAME && childByKey[keys[frame]] === NO_CHILD) childByKey[keys[frame]] = addChild(frame);
      routes[stack] = frame === NO_FRAME ? NO_CHILD : childByKey[keys[frame]];
    }
  }

  /**
   * @param {Int32Array} steps
   * @param {Side} side
   * @param {number} children
   * @returns {Flow[]} By child, the stacks that `routes` sends to it, one frame further on.
   */
  divide(steps, { weights, squares }, children) {
    const { routes, direction } = this;
    const count = steps.length >> 1;
    // By child, where its next step goes. In the end that is where those of the next child begin.
    const places = new Array(children + 1).fill(0);
    for (let stack = 0; stack < count; ++stack) places[routes[stack] + 1] += 2;
    places[0] = 0;
    for (let child = 0; child < children; ++child) places[child + 1] += places[child];
    const all = new Int32Array(places[children]);
    for (let stack = 0; stack < count; ++stack) {
      if (routes[stack] === NO_CHILD) continue;
      const at = (places[routes[stack]] += 2) - 2;
      all[at] = steps[2 * stack];
      all[at + 1] = steps[2 * stack + 1] + direction;
    }
    const flows = [];
    for (let child = 0, at = 0; child < children; ++child) {
      const flow = { steps: all.subarray(at, places[child]), weight: 0, squares: 0 };
      for (; at < places[child]; at += 2) {
        flow.weight += weights[all[at]];
        flow.squares += squares[all[at]];
      }
      flows.push(flow);
    }
    return flows;
  }

  /**
   * Finds a child for the other side's stacks whose next frame is none of the children. Another JDK or framework
   * adds, drops and renames frames, so both sides may skip a few to meet again.
   * @param {Int32Array} steps
   * @param {FlameNode[]} children
   * @returns {Int32Array} The steps, moved by what they skip.
   */
  routeStrays(steps, children) {
    const { paths: { frames }, keys, direction, slack, routes } = this;
    const taken = new Set(routes.subarray(0, steps.length >> 1));
    if (!taken.has(NO_CHILD)) return steps;
    /** @type {Map<number, number>} By key, the child that only the drawn side has and that soon leads to it. */
    const detours = new Map();
    const added = [...children.keys()].filter((child) => !taken.has(child));
    for (const child of added.sort((a, b) => children[a].drawn.weight - children[b].drawn.weight)) {
      for (let index = 1, own = children[child].drawn.steps; index < own.length; index += 2) {
        for (let at = own[index], left = slack; left > 0 && frames[at] !== NO_FRAME; at += direction, --left) {
          detours.set(keys[frames[at]], child);
        }
      }
    }
    const moved = steps.slice();
    for (let stack = 0; 2 * stack < steps.length; ++stack) {
      let at = steps[2 * stack + 1];
      for (let left = slack; routes[stack] === NO_CHILD && left >= 0 && frames[at] !== NO_FRAME; --left) {
        const same = this.childByKey[keys[frames[at]]];
        routes[stack] = same === NO_CHILD ? detours.get(keys[frames[at]]) ?? NO_CHILD : same;
        moved[2 * stack + 1] = same === NO_CHILD ? at - direction : at;
        if (routes[stack] !== NO_CHILD) children[routes[stack]].isLoose = true;
        at += direction;
      }
    }
    return moved;
  }

  /**
   * @param {number[]} frames
   * @returns {FlameNode} The node that they lead to from the root, or the last that exists on the way.
   */
  follow(frames) {
    let node = this.root;
    for (const frame of frames) {
      const child = this.childrenOf(node).find((each) => this.keys[each.frame] === this.keys[frame]);
      if (!child) break;
      node = child;
    }
    return node;
  }

  /**
   * @param {FlameNode} node
   * @returns {string}
   */
  name(node) {
    return this.paths.name(node.frame, this.lines);
  }

  /**
   * @param {FlameNode} node
   * @returns {number} The weight of the stacks whose code ends at the node, in a tree that is not reversed.
   */
  selfWeight({ drawn: { steps } }) {
    let weight = 0;
    for (let index = 0; index < steps.length; index += 2) {
      if (steps[index + 1] === this.paths.endOfCode(steps[index])) weight += this.sides[0].weights[steps[index]];
    }
    return weight;
  }
}
