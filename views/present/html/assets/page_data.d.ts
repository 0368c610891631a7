// What the program writes into a page, as it is after common/unpack.js. Times are milliseconds since 1970.

/** In the page: {packed, form}, the base64 of deflated varints. See PageColumn in page.h. */
type Column = Float64Array;

type Unit = "samples" | "exceptions" | "bytes" | "nanoseconds";

interface PageHead {
  title: string;
  subtitle: string;
  /** Damage, lost data and filters. */
  notes: { warns: boolean; text: string }[];
  /** Only with --source or --source-url. */
  source?: SourceData;
}

/** See SourceFile in sources.h. */
interface SourceFileData {
  path: string;
  /** With "{line}" in it, or empty. */
  link: string;
  problem: string;
  /** By the names that PathData has. */
  methods: string[];
  /** In order, each with its number. */
  lines: [number, string][];
  /** Of the whole file, or 0 if it was not read. */
  length: number;
  pastTheEnd: string;
}

interface SourceData {
  files: SourceFileData[];
  /** How many lines a file has before and after each that a frame names. */
  around: number;
}

/**
 * A path is a stack as it is drawn: outermost frame first, with the class allocated, waited for or thrown as
 * a last frame. See PagePaths in page_paths.h for their code.
 */
interface PathData {
  /** By function. A name is as its author writes it, and a kind is an index into FRAME_KINDS. */
  names: string[];
  kinds: Column;
  /** A function and a name that the JVM has for it, where that differs. */
  rawNames: [number, string][];
  /** By frame. An unknown line is 0. */
  functions: Column;
  lines: Column;
  count: number;
  ranks: Uint8Array;
  rankCount: number;
  literals: Column;
  /** By path: of a wait or an exception, which frame it is charged to, from 1 for the innermost. Otherwise 0. */
  charged: Column;
}

/** Each row stands for `count` samples of equal weight. */
interface WeightRows {
  path: Column;
  weight: Column;
  count: Column;
}

interface FlamePageData extends PageHead {
  unit: Unit;
  reversed: boolean;
  lines: boolean;
  /** Whether the sides were sampled so differently that only their shares compare. */
  comparesShares: boolean;
  paths: PathData;
  /** The profile, and in a comparison then the one before. Weights are divided by `seconds` to give rates. */
  sides: (WeightRows & { seconds: number })[];
  /** The table of `jfr diff`. Each pair is before and after. */
  changes?: { name: string; rates: number[]; shares: number[]; verdict: string }[];
  /** The sides recorded different things. */
  areUnlike?: boolean;
  summary?: ChangeSummaryData;
}

/** The tables of `jfr diff --summary`, with all their rows. */
interface ChangeSummaryData {
  headline: string;
  notes: string[];
  tables: { headings: string[]; isNumber: boolean[]; rows: string[][] }[];
}

/** In order of time. The times of rows are rounded down to ticks, but a single wait knows its exact start. */
interface TimedRows {
  /** In milliseconds. `time` counts these. */
  tick: number;
  time: Column;
  /** Only waits have it: the nanoseconds from the tick to the start. */
  offset?: Column;
  /** Whether the waits of a row went on at the same time in several virtual threads, and not one after another. */
  areSideBySide?: boolean;
  weight: Column;
  count: Column;
}

interface ProfileData extends TimedRows, WeightRows {
  thread: Column;
  /** An index into ReportData.activities. */
  activity: Column;
  /** Of waits: one more than the thread that held the monitor last, or 0. */
  owner?: Column;
  /** As --profile takes it. */
  profile: string;
  title: string;
  unit: Unit;
  /** The milliseconds of a thread's time that a weight of 1 stands for. */
  millisPerWeight: number;
  /** What else a command needs to read it. */
  options: string[];
  notes: string[];
}

/** Each row adds up some readings, or events whose durations differ by less than a quarter. See Series in series.h. */
interface SeriesData {
  kind: "user-load" | "system-load" | "machine-load" | "heap-before" | "heap-after" | "pauses" | "throwables" | "event";
  /** Of an event type, or of the one that stands in for the usual source. */
  name: string;
  /** In microseconds, from the start of the first to the end of the last. */
  start: Column;
  length: Column;
  sum: Column;
  most: Column;
  count: Column;
  jvm: Column;
}

/** Innermost first: a frame, or a dump's line on a lock, which starts with "- "; and whether it is the user's code. */
type StackLine = [string, boolean];

/** See DumpedStack in dumped_stacks.h. */
interface DumpedData {
  threads: string[];
  count: number;
  doing: string;
  holder: string;
  lines: StackLine[];
}

interface FindingData {
  severity: "critical" | "warning" | "info";
  title: string;
  doubt: string;
  culprit: string;
  /** The worst of the episodes. */
  period?: Span;
  episodes: Span[];
  /** Such as "3 episodes, every 10 s", or empty. */
  recurrence: string;
  evidence: string[];
  advice: string;
  commands: string[];
  threads: string;
  profile: string;
  jvm: number;
  /** The index of the finding that explains it. It is an effect of that, or else another sign of the same trouble. */
  cause?: number;
  isEffect: boolean;
  stack: StackLine[];
  dumped: DumpedData[];
  dumpTime?: number;
}

interface AnswerData {
  question: string;
  summary: string;
  profile: string;
  suspects: { share: number | null; code: string; detail: string; isUnder: boolean }[];
  /** The suspects are parts of a whole, in any order. */
  isBreakdown: boolean;
  notes: string[];
  command: string;
}

interface JvmData {
  name: string;
  /** The time that it recorded. */
  periods: Span[];
}

interface ReportData extends PageHead {
  span: Span;
  /** Of the recording, in milliseconds east of UTC. */
  zone: number;
  /** What the page was made with: options that select events, each before its value, and then the files. */
  options: string[];
  files: string[];
  /** Commands are for the shells of the system that has those files. */
  isFromWindows: boolean;
  findings: FindingData[];
  /** Empty if there is a warning. */
  allClear: string;
  blindSpots: string[];
  unchecked: string[];
  answers: AnswerData[];
  ownCode: string;
  jvms: JvmData[];
  /** An entry stands for `count` threads, which is more than one only in a very large pool. */
  threads: { names: string[]; pools: string[]; pool: Column; jvm: Column; count: Column };
  /** A state is an index into LANE_STATES. */
  activities: { text: string; state: number }[];
  paths: PathData;
  profiles: ProfileData[];
  /** The waits of threads without work, which are in no profile. */
  idle: ProfileData;
  series: SeriesData[];
}

/** From the first time up to, but without, the second. */
type Span = [number, number];

// The scripts' own types that several modules use.
type Store = import("./common/store.js").Store;
type Paths = import("./flame/paths.js").Paths;
type Side = import("./flame/side.js").Side;
type Shown = import("./flame/side.js").Shown;
type FlameTree = import("./flame/tree.js").FlameTree;
type FlameNode = import("./flame/tree.js").FlameNode;
type Matches = import("./flame/search.js").Matches;
type Recording = import("./report/recording.js").Recording;
type Rows = import("./report/rows.js").Rows<ProfileData>;
type Axis = import("./report/axis.js").Axis;

// TypeScript 4 lacks it.
declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: "deflate");
}
