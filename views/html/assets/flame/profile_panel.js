// A flame graph with its controls and its table of methods. All three pages have one.
import { button, choice, element, legendItems, onKeys } from "../common/dom.js";
import { textField, toggleButton, withAttributes } from "../common/dom.js";
import { hideTooltip } from "../common/drawing.js";
import { Memo } from "../common/store.js";
import { FlameGraph } from "./flame_graph.js";
import { methodsOf, withoutThread } from "./method_rows.js";
import { MethodTable } from "./method_table.js";
import { NO_FRAME } from "./paths.js";
import { Matches, exactSearch } from "./search.js";

const CHANGE_LEGEND = [
  { colour: "grew", label: "More" },
  { colour: "marker", label: "Same, or noise" },
  { colour: "shrank", label: "Less" },
];

export class ProfilePanel {
  /**
   * @param {Store} store
   * @param {Paths} paths
   * @param {object} source
   * @param {() => Shown} source.shown Gives the same object until the samples change.
   * @param {string[]} source.sideNames In a comparison.
   * @param {import("./method_table.js").TableContent} [source.table] In place of the samples' own.
   */
  constructor(store, paths, { shown, sideNames, table }) {
    this.store = store;
    this.paths = paths;
    this.fixedTable = table;
    this.graph = new FlameGraph(store, paths, shown());
    this.table = new MethodTable(store, (name) => {
      const search = exactSearch(withoutThread(name));
      store.set({ search: store.get("search") === search ? "" : search, zoom: "", callers: "" });
    });
    /** @type {Memo<Matches | null>} */
    this.matchesMemo = new Memo();
    /** @type {Memo<import("./method_table.js").TableContent>} */
    this.tableMemo = new Memo();

    this.query = textField(store, "search", "Search methods (/)");
    this.matched = withAttributes(element("span", "flame-matched"), { role: "status" });
    this.reset = button("reset", "Zoom out", "Show all stacks (Esc)", () => this.graph.zoomOut());
    this.comparisonTools = [
      choice(store, "widths", sideNames.map((name, side) => [side === 0 ? "" : "other", `Widths: ${name}`])),
      choice(store, "colours", [["", "Colours: rate"], ["share", "Colours: share"]]),
    ];
    const lines = toggleButton(store, "lines", "Lines", "Keep the lines of a method apart");
    lines.hidden = !paths.hasLines || table !== undefined;
    const reverse = toggleButton(store, "reverse", "Callers", "Show the callers of the zoomed frame, or of all (R)");
    const tools = element("div", "tools", this.query, ...this.comparisonTools, lines, reverse, this.reset,
      this.matched);
    this.legend = element("div", "legend");
    this.hint = element("span", "muted flame-hint");
    this.node = withAttributes(element("div", "flame", tools, this.graph.node,
      element("div", "footer", this.legend, this.hint), this.table.node), { tabindex: -1 });
    this.listen();
    store.listen(() => this.update(shown()));
  }

  listen() {
    const { graph, query } = this;
    onKeys(query, { Enter: () => graph.goToMatch(0), Escape: () => graph.node.focus() });
    onKeys(document.body, {
      "/": () => {
        query.focus();
        query.select();
      },
      r: () => this.store.toggle("reverse"),
      n: ({ shiftKey }) => graph.goToMatch(shiftKey ? -1 : 1),
      Escape: () => {
        hideTooltip();
        graph.zoomOut();
      },
    });
  }

  /** @param {Shown} shown */
  update(shown) {
    const { store, paths, graph } = this;
    const query = store.get("search").trim();
    const matches = this.matchesMemo.get([query], () => {
      try {
        return query ? new Matches(paths, query) : null;
      } catch (error) {
        return null;
      }
    });
    const compares = shown.sides.length === 2;
    this.comparisonTools[0].hidden = !compares;
    this.comparisonTools[1].hidden = !compares || shown.sides.some((side) => side.seconds <= 0);
    this.legend.replaceChildren(...legendItems(compares ? CHANGE_LEGEND : paths.kinds));
    graph.update(shown, matches);

    const { tree, zoomed } = graph;
    if (matches) {
      const inZoomed = matches.weightFrom(zoomed, tree.direction, tree.sides[0]);
      this.matched.textContent = `Matched ${graph.weightText(matches.weight(tree.sides[0]), inZoomed)}`;
    } else {
      this.matched.textContent = query ? "Not a regular expression" : "";
    }
    const isZoomed = zoomed.frame !== NO_FRAME;
    const callee = tree.root.frame === NO_FRAME ? "Callers" : `The callers of ${tree.name(tree.root)}`;
    this.hint.textContent = (zoomed.parent ? `Zoomed to ${tree.name(zoomed)}. ` : "") +
      (tree.direction < 0 ? `${callee} are below.` : isZoomed ? "" : "Click a frame, or use the arrow keys and Enter.");
    withAttributes(this.reset, { "aria-disabled": !isZoomed });

    const options = { lines: tree.lines, wantsShares: store.get("colours") !== "" };
    const table = this.fixedTable ||
      this.tableMemo.get([shown, ...Object.values(options)], () => methodsOf(paths, shown, options));
    // Choosing a row searches for just that method, which must not take the other rows away.
    this.table.update(table, query.startsWith('"') ? null : matches);
  }
}
