// @ts-check
// What all pages share. Text from a recording enters the document only as text nodes.
/* exported pageData, element, button, formatWeight, formatShare, themeColour, pageHeader, legend, Tooltip */

/** @typedef {"samples" | "exceptions" | "bytes" | "nanoseconds"} Unit */

/** @returns {unknown} */
function pageData() {
  return JSON.parse(/** @type {HTMLScriptElement} */ (document.getElementById("data")).text);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * @param {string} className
 * @param {string} label
 * @param {string} hint
 * @param {() => void} action
 * @returns {HTMLButtonElement}
 */
function button(className, label, hint, action) {
  const node = element("button", className, label);
  node.title = hint;
  node.addEventListener("click", action);
  return node;
}

/** @type {Record<Unit, [number, string][]>} */
const UNIT_STEPS = {
  samples: [[1, "samples"]],
  exceptions: [[1, "exceptions"]],
  bytes: [[1, "bytes"], [2 ** 10, "kB"], [2 ** 20, "MB"], [2 ** 30, "GB"], [2 ** 40, "TB"]],
  nanoseconds: [[1, "ns"], [1e3, "µs"], [1e6, "ms"], [1e9, "s"]],
};

/**
 * @param {number} weight
 * @param {Unit} unit
 * @returns {string}
 */
function formatWeight(weight, unit) {
  const steps = UNIT_STEPS[unit];
  const [size, name] = steps.filter(([step]) => step <= weight).pop() || steps[0];
  const amount = weight / size;
  const digits = amount.toLocaleString("en-US", { maximumFractionDigits: amount < 10 ? 2 : 1 });
  return `${digits} ${weight === 1 ? name.replace(/(?<=...)s$/, "") : name}`;
}

/**
 * @param {number} part
 * @param {number} whole
 * @returns {string}
 */
function formatShare(part, whole) {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.01 ? "<0.01%" : `${percent.toFixed(2)}%`;
}

/**
 * @param {string} name A variable of page.css, without its dashes.
 * @returns {string}
 */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * Follows the system's theme until it is pressed. Each change fires "themechange" at the document.
 * @returns {HTMLButtonElement}
 */
function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const node = button("theme", "", "Switch between light and dark", () => apply(root.dataset.theme !== "dark"));
  /** @param {boolean} dark */
  function apply(dark) {
    root.dataset.theme = dark ? "dark" : "light";
    node.textContent = dark ? "Light" : "Dark";
    document.dispatchEvent(new Event("themechange"));
  }
  system.addEventListener("change", () => apply(system.matches));
  apply(system.matches);
  return node;
}

/**
 * @param {string} title
 * @param {string} subtitle
 * @returns {HTMLElement}
 */
function pageHeader(title, subtitle) {
  const heading = element("div", "", element("h1", "", title), element("p", "muted", subtitle));
  return element("header", "page-header", heading, themeButton());
}

/**
 * @param {{colour: string, label: string}[]} entries Colours are variables of page.css.
 * @returns {HTMLElement}
 */
function legend(entries) {
  const items = entries.map(({ colour, label }) => {
    const swatch = element("span", "swatch");
    swatch.style.background = `var(--${colour})`;
    return element("span", "", swatch, label);
  });
  return element("div", "legend", ...items);
}

class Tooltip {
  constructor() {
    this.node = element("div", "tooltip");
    this.node.hidden = true;
  }

  /**
   * Beside the pointer, and within the window.
   * @param {MouseEvent} event
   * @param {string[]} lines
   */
  show(event, lines) {
    const gap = 14;
    const { node } = this;
    node.replaceChildren(...lines.map((line) => element("div", "", line)));
    node.hidden = false;
    node.style.left = "0";
    const fitsBelow = event.clientY + gap + node.offsetHeight < innerHeight;
    node.style.top = `${event.clientY + (fitsBelow ? gap : -gap - node.offsetHeight)}px`;
    node.style.left = `${Math.max(0, Math.min(event.clientX + gap, innerWidth - node.offsetWidth - 2 * gap))}px`;
  }

  hide() {
    this.node.hidden = true;
  }
}
