// The page of `jfr report`.
import { button, element } from "./common/dom.js";
import { showPage } from "./common/shell.js";
import { Store } from "./common/store.js";
import { readPageData } from "./common/unpack.js";
import { ProfilePanel } from "./flame/profile_panel.js";
import { Axis } from "./report/axis.js";
import { Charts } from "./report/charts.js";
import { answersCard, episodeRows, findingsCard } from "./report/findings.js";
import { HeatMap } from "./report/heat_map.js";
import { Lanes } from "./report/lanes.js";
import { Recording } from "./report/recording.js";
import { profileCaptions, selectionBar } from "./report/selection_bar.js";

/**
 * @param {Axis} axis
 * @returns {HTMLElement}
 */
function timeCard(axis) {
  /** @type {(text: string, ...rest: HTMLElement[]) => HTMLElement} */
  const title = (text, ...rest) => element("div", "card-title", element("h2", "", text), ...rest);
  const zoom = element("div", "tools",
    button("zoom-in", "Zoom in", "To the selected range (+, or Ctrl and the wheel)", () => axis.zoomIn()),
    button("zoom-out", "Zoom out", "Twice the time (-)", () => axis.zoom(2)),
    button("zoom-all", "All", "The whole recording (0)", () => axis.zoom(1e9)));
  const lanes = new Lanes(axis);
  return element("section", "card time",
    title("Timeline", element("span", "muted hint", "Drag, or Shift and the arrow keys, to select"), zoom),
    element("div", "plot-row", element("div", ""), axis.gauge),
    axis.ruler(), ...episodeRows(axis), new Charts(axis).node,
    title("Threads", lanes.legend), axis.ruler(), lanes.node,
    title("Heat map"), axis.ruler(), new HeatMap(axis).node);
}

readPageData().then((read) => {
  const data = /** @type {ReportData} */ (read);
  const store = new Store({ profile: data.profiles[0].profile });
  const recording = new Recording(data, store);
  // What changes the layout comes first, since the plots measure it.
  const [findings, bar] = [findingsCard(recording), selectionBar(recording)];
  const { title, notes, command } = profileCaptions(recording);
  const time = timeCard(new Axis(recording));
  const panel = new ProfilePanel(store, recording.paths,
    { shown: () => recording.shown(), sideNames: ["selection", "rest"] });
  const profile = element("section", "card profile-card", title, panel.node, notes, command);
  const answers = answersCard(recording, () => panel.graph.node.focus());
  showPage(data, store, "report", [findings, element("div", "explorer", bar, time, profile), answers]);
});
