// Numbers and times as text.

/** @type {Record<Unit, [number, string][]>} */
const UNIT_STEPS = {
  samples: [[1, "samples"]],
  exceptions: [[1, "exceptions"]],
  bytes: [[1, "bytes"], [2 ** 10, "kB"], [2 ** 20, "MB"], [2 ** 30, "GB"], [2 ** 40, "TB"]],
  nanoseconds: [[1, "ns"], [1e3, "µs"], [1e6, "ms"], [1e9, "s"], [60e9, "min"], [3600e9, "h"]],
};
const NUMBER_FORMATS = [{ maximumSignificantDigits: 3 }, { maximumFractionDigits: 0 }]
  .map((options) => new Intl.NumberFormat("en-US", options));

/**
 * @param {number} number
 * @returns {string}
 */
export function formatNumber(number) {
  return NUMBER_FORMATS[Math.abs(number) < 100 ? 0 : 1].format(number);
}

/**
 * @param {number} weight
 * @param {Unit} unit
 * @returns {string}
 */
export function formatWeight(weight, unit) {
  const steps = UNIT_STEPS[unit];
  const [size, name] = steps.filter(([step]) => step <= Math.abs(weight)).pop() || steps[0];
  return `${formatNumber(weight / size)} ${weight === 1 ? name.replace(/(?<=...)s$/, "") : name}`;
}

/**
 * @param {number} weight
 * @param {Unit} unit
 * @returns {string} Without the name of what is counted, for a table.
 */
export function formatAmount(weight, unit) {
  return UNIT_STEPS[unit].length === 1 ? formatNumber(weight) : formatWeight(weight, unit);
}

/**
 * @param {number} millis
 * @returns {string}
 */
export function formatMillis(millis) {
  return formatWeight(millis * 1e6, "nanoseconds");
}

/**
 * @param {number} part
 * @param {number} whole
 * @returns {string}
 */
export function formatShare(part, whole) {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.01 ? "<0.01%" : `${percent.toFixed(2)}%`;
}

export const DAY = 86400e3;

/** Writes times in the recording's zone, with dates if it spans more than one. */
export class Clock {
  /**
   * @param {Span} span
   * @param {number} zone
   */
  constructor(span, zone) {
    this.zone = zone;
    this.hasDates = this.date(span[0]) !== this.date(span[1]);
    const offset = new Date(Math.abs(zone)).toISOString().slice(11, 16);
    this.zoneName = zone === 0 ? "UTC" : `UTC${zone < 0 ? "-" : "+"}${offset}`;
  }

  /**
   * @param {number} time
   * @returns {string}
   */
  date(time) {
    return new Date(time + this.zone).toISOString().slice(0, 10);
  }

  /**
   * @param {number} time
   * @param {number} step The milliseconds that must be told apart.
   * @returns {string}
   */
  timeOfDay(time, step) {
    const length = step >= 60e3 ? 5 : step >= 1e3 ? 8 : step >= 100 ? 10 : 12;
    return new Date(time + this.zone).toISOString().slice(11, 11 + length);
  }

  /**
   * @param {number} time
   * @param {number} step
   * @returns {string}
   */
  time(time, step = 1) {
    return (this.hasDates ? `${this.date(time)} ` : "") + this.timeOfDay(time, step);
  }

  /**
   * @param {Span} span
   * @param {number} step
   * @returns {string}
   */
  span([from, to], step = 1) {
    const end = this.date(from) === this.date(to) ? this.timeOfDay(to, step) : this.time(to, step);
    return `${this.time(from, step)} to ${end}`;
  }
}
