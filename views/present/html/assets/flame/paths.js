// The table of stacks.

/** In the order of FrameKind in stack_table.h, and then those that page_paths.h adds. */
export const FRAME_KINDS = [
  { colour: "application", label: "Your code" },
  { colour: "jdk", label: "JDK" },
  { colour: "native", label: "Native" },
  { colour: "jvm", label: "JVM (C++)" },
  { colour: "kernel", label: "Kernel" },
  { colour: "library", label: "Library" },
  { colour: "thread", label: "Thread" },
  { colour: "class", label: "Class" },
  { colour: "marker", label: "Not recorded" },
];

/** Stands before and after each path, so that a walk in either direction needs no bounds. */
export const NO_FRAME = -1;

const MOST_FOLLOWERS = 64;
const FAR_RANK = 15;
const JDK_COLOURS = ["jdk", "native", "jvm"];

export class Paths {
  /** @param {PathData} data */
  constructor(data) {
    this.data = data;
    this.size = data.count;
    this.kinds = FRAME_KINDS.filter((_, kind) => data.kinds.includes(kind));
    this.hasLines = data.lines.some((line) => line > 0);
    /** By path, where in `frames` it starts and ends. */
    this.start = new Int32Array(this.size);
    this.end = new Int32Array(this.size);
    this.frames = new Int32Array(data.rankCount + 1);
    this.decode();
    /** @type {string[][]} By function, its name and then those that the JVM has for it. */
    this.spellings = data.names.map((name) => [name]);
    for (const [key, name] of data.rawNames) this.spellings[key].push(name);
    /** Frames with one key are drawn as one: by frame, its function or else itself. */
    this.keysWithoutLines = new Int32Array(data.functions);
    this.keysWithLines = this.keysWithoutLines.map((_, frame) => frame);
    this.ownFrames = Uint8Array.from(this.keysWithLines, (frame) => Number(this.kind(frame).colour === "application"));
    const isClass = this.keysWithLines.map((frame) => Number(this.kind(frame).colour === "class"));
    /** By path, what lastOwnAt() found, or 0. */
    this.lastOwn = new Int32Array(this.size);
    this.codeEnds = this.end.map((end) => end - isClass[this.frames[end - 1]]);
  }

  /** The reverse of PagePaths::encode(). */
  decode() {
    const { frames, start, end, data: { ranks, rankCount, literals, functions } } = this;
    /** @type {number[][]} By one more than a frame, those that followed it, the latest first. */
    const followers = Array.from({ length: functions.length + 1 }, () => []);
    frames[0] = NO_FRAME;
    for (let at = 0, path = 0, taken = 0; at < rankCount; ++at) {
      const recent = followers[frames[at] + 1];
      const rank = (ranks[at >> 1] >> (4 * (at & 1))) & 0xf;
      let place = (rank === FAR_RANK ? literals[taken++] : rank) - 1;
      const frame = place < 0 ? (literals[taken++] - 1) | 0 : recent[place];
      if (place < 0) place = Math.min(recent.length, MOST_FOLLOWERS - 1);
      for (; place > 0; --place) recent[place] = recent[place - 1];
      recent[0] = frames[at + 1] = frame;
      if (frames[at] === NO_FRAME) start[path] = at + 1;
      if (frame === NO_FRAME) end[path++] = at + 1;
    }
  }

  /**
   * @param {boolean} lines
   * @returns {Int32Array}
   */
  keys(lines) {
    return lines ? this.keysWithLines : this.keysWithoutLines;
  }

  /**
   * @param {number} frame
   * @param {boolean} lines
   * @returns {string}
   */
  name(frame, lines) {
    if (frame === NO_FRAME) return "all";
    const { data } = this;
    return data.names[data.functions[frame]] + (lines && data.lines[frame] > 0 ? `:${data.lines[frame]}` : "");
  }

  /**
   * @param {number} frame
   * @param {(name: string, label: string) => boolean} test Takes a name without and with the line.
   * @returns {boolean} Whether the frame passes in any of its spellings.
   */
  passes(frame, test) {
    const line = this.data.lines[frame] > 0 ? `:${this.data.lines[frame]}` : "";
    return this.spellings[this.data.functions[frame]].some((name) => test(name, name + line));
  }

  /**
   * @param {number} frame
   * @returns {{colour: string, label: string}}
   */
  kind(frame) {
    return FRAME_KINDS[frame === NO_FRAME ? FRAME_KINDS.length - 1 : this.data.kinds[this.data.functions[frame]]];
  }

  /**
   * @param {number} frame
   * @returns {boolean}
   */
  isOwn(frame) {
    return frame !== NO_FRAME && this.ownFrames[frame] === 1;
  }

  /**
   * @param {number} path
   * @returns {number} Where its innermost frame of the user's code is, or else a place before its start.
   */
  lastOwnAt(path) {
    if (this.lastOwn[path] !== 0) return this.lastOwn[path];
    let at = this.end[path] - 1;
    while (at >= this.start[path] && !this.isOwn(this.frames[at])) --at;
    return this.lastOwn[path] = at;
  }

  /**
   * @param {number} frame
   * @returns {boolean} Whether it is the JDK's or native.
   */
  isJdk(frame) {
    return JDK_COLOURS.includes(this.kind(frame).colour);
  }

  /**
   * @param {number} frame
   * @returns {boolean}
   */
  isFramework(frame) {
    return this.isJdk(frame) || this.kind(frame).colour === "library";
  }

  /**
   * @param {Int32Array} stacks As FlameTree.stacksThrough() gives them.
   * @returns {boolean} Whether they are of waits or exceptions, whose innermost frames are always the same few.
   */
  areCharged(stacks) {
    for (let index = 0; index < stacks.length; index += 2) {
      if (this.data.charged[stacks[index]] > 0) return true;
    }
    return false;
  }

  /**
   * @param {number} path
   * @returns {number} Where the frame is that it is charged to, or else its innermost.
   */
  chargedAt(path) {
    return this.endOfCode(path) - (this.data.charged[path] || 1);
  }

  /**
   * @param {number} path
   * @returns {string[]} Innermost first, without the class.
   */
  stack(path) {
    return [...this.frames.subarray(this.start[path], this.endOfCode(path))].reverse().map((at) => this.name(at, true));
  }

  /**
   * @param {number} path
   * @returns {string} The class that was allocated, waited for or thrown, or nothing.
   */
  subject(path) {
    return this.endOfCode(path) < this.end[path] ? this.name(this.frames[this.end[path] - 1], false) : "";
  }

  /**
   * @param {number} path
   * @returns {number} Where its code ends, which is before the class if it has one.
   */
  endOfCode(path) {
    return this.codeEnds[path];
  }
}
