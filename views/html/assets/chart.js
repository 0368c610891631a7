// @ts-check
// A small chart of values over the time of a recording.
/* global element, legend, Tooltip */
/* exported timeChart */

/**
 * @typedef {object} ChartSpec
 * @property {string} title
 * @property {{label: string, colour: string, points: number[][]}[]} series A point is seconds and a value.
 * @property {(value: number) => string} format
 * @property {number} base Of the unit's prefixes, so that the grid gets round labels.
 * @property {boolean} spikes Each point rises from zero, and no line joins them.
 * @property {string} missing What to say if there are no points.
 */

const CHART = { width: 340, height: 150, left: 52, right: 6, top: 8, bottom: 20 };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * A round number of which at most four reach `greatest`.
 * @param {number} greatest
 * @param {number} base
 * @returns {number}
 */
function gridStep(greatest, base) {
  const prefix = greatest < base ? 1 : base ** Math.floor(Math.log(greatest) / Math.log(base));
  const power = prefix * 10 ** Math.floor(Math.log10(greatest / prefix / 4));
  return power * ([1, 2, 5].find((factor) => 4 * factor * power >= greatest) || 10);
}

/**
 * @param {ChartSpec} spec
 * @param {number} startMillis
 * @param {number} seconds
 * @returns {HTMLElement}
 */
function timeChart(spec, startMillis, seconds) {
  const heading = element("div", "card-title", element("h2", "", spec.title));
  const card = element("section", "card chart", heading);
  const values = spec.series.flatMap(({ points }) => points.map(([, value]) => value));
  if (values.length === 0) {
    card.append(element("p", "muted", spec.missing));
    return card;
  }
  const greatest = Math.max(...values, 0) || 1;
  const step = gridStep(greatest, spec.base);
  const steps = Math.ceil(greatest / step);
  const plotWidth = CHART.width - CHART.left - CHART.right;
  const floor = CHART.height - CHART.bottom;
  /** @type {(at: number) => number} */
  const x = (at) => CHART.left + plotWidth * Math.min(Math.max(at / seconds || 0, 0), 1);
  /** @type {(value: number) => number} */
  const y = (value) => floor - ((floor - CHART.top) * Math.max(value, 0)) / (steps * step);
  /** @type {(at: number) => string} */
  const clock = (at) => new Date(startMillis + 1000 * at).toISOString().slice(11, 19);

  const viewBox = `0 0 ${CHART.width} ${CHART.height}`;
  const svg = svgElement("svg", { viewBox, role: "img", "aria-label": spec.title });
  for (let line = 0; line <= steps; ++line) {
    const level = y(line * step);
    const label = line === 0 ? "0" : spec.format(line * step);
    svg.append(svgElement("path", { class: "grid", d: `M${x(0)},${level}H${CHART.width - CHART.right}` }),
      svgElement("text", { x: CHART.left - 6, y: level + 4, "text-anchor": "end" }, label));
  }
  ["start", "middle", "end"].forEach((anchor, half) => {
    const at = (seconds * half) / 2;
    svg.append(svgElement("text", { x: x(at), y: CHART.height - 4, "text-anchor": anchor }, clock(at)));
  });
  for (const { colour, points } of spec.series) {
    const strokes = points.map(([at, value], index) =>
      spec.spikes ? `M${x(at)},${floor}V${y(value)}` : `${index === 0 ? "M" : "L"}${x(at)},${y(value)}h0`);
    svg.append(svgElement("path", { class: "series", style: `stroke: var(--${colour})`, d: strokes.join("") }));
  }

  const tooltip = new Tooltip();
  svg.addEventListener("mouseleave", () => tooltip.hide());
  svg.addEventListener("mousemove", (event) => {
    const { left, width } = svg.getBoundingClientRect();
    const pointer = ((event.clientX - left) * CHART.width) / width;
    /** @type {(point: number[]) => number} */
    const distance = ([at]) => Math.abs(x(at) - pointer);
    const nearest = spec.series.map(({ points }) =>
      points.reduce((best, point) => (distance(point) < distance(best) ? point : best)));
    const lines = spec.series.map(({ label }, index) => `${label}: ${spec.format(nearest[index][1])}`);
    tooltip.show(event, [`${clock(nearest[0][0])} UTC`, ...lines]);
  });
  if (spec.series.length > 1) heading.append(legend(spec.series));
  card.append(svg, tooltip.node);
  return card;
}
