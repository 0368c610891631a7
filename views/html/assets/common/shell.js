// What surrounds every page: its heading, its warnings and its theme.
import { breakable, button, element } from "./dom.js";
import { hideTooltip, themeName } from "./drawing.js";

/**
 * Follows the system's theme until it is pressed.
 * @param {Store} store
 * @returns {HTMLButtonElement}
 */
function themeButton(store) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const node = button("theme", "", "Switch between light and dark", () => change(themeName() !== "dark"));
  /** @param {boolean} dark */
  function apply(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    node.textContent = dark ? "Light" : "Dark";
  }
  /** @param {boolean} dark */
  function change(dark) {
    apply(dark);
    store.notify();
  }
  system.addEventListener("change", () => change(system.matches));
  apply(system.matches);
  return node;
}

/**
 * Puts the parts on the page and draws them.
 * @param {PageHead} head
 * @param {Store} store
 * @param {string} className
 * @param {HTMLElement[]} parts
 */
export function showPage(head, store, className, parts) {
  const heading = element("div", "", element("h1", "", ...breakable(head.title)), element("p", "muted", head.subtitle));
  const notes = head.notes.map(({ warns, text }) => element("li", warns ? "warns" : "", ...breakable(text)));
  const header = element("header", "page-header", heading, themeButton(store), element("ul", "notes", ...notes));
  const page = element("main", className, header, ...parts);
  document.body.append(page);
  // Drawing can change the size that is observed, so it waits for the next frame.
  new ResizeObserver(() => requestAnimationFrame(() => store.notify())).observe(page);
  addEventListener("resize", () => store.notify());
  addEventListener("focusout", hideTooltip);
  store.listen(hideTooltipOnChange(store));
  store.notify();
}

/**
 * @param {Store} store
 * @returns {() => void} Hides a tooltip that describes an earlier state.
 */
function hideTooltipOnChange(store) {
  let state = "";
  return () => {
    if (state !== store.values.toString()) hideTooltip();
    state = store.values.toString();
  };
}
