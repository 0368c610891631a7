// The findings, their episodes on the time axis, and the report's answers. Choosing any of them selects its samples.
import { breakable, button, commandLine, element, withAttributes } from "../common/dom.js";
import { Matches, exactSearch } from "../flame/search.js";

/**
 * @param {Recording} recording
 * @param {Matches} matches
 * @returns {string | undefined} The profile of which they have the greatest share in the selected time, if any.
 */
function profileOfMatches(recording, { first }) {
  const range = recording.range();
  const shares = recording.profiles.map((rows) => {
    let [matched, whole] = [0, 0];
    for (let row = 0; row < rows.size; ++row) {
      const weight = rows.weightIn(row, range);
      whole += weight;
      if (first[rows.data.path[row]] > 0) matched += weight;
    }
    return matched > 0 ? matched / whole : 0;
  });
  return recording.profiles[shares.findIndex((share) => share > 0 && share === Math.max(...shares))]?.data.profile;
}

/**
 * @param {Recording} recording
 * @param {{profile: string, code: string, period?: Span, threads?: string, jvm?: number}} subject
 * @param {string} finding
 */
function selectSubject(recording, { profile, code, period, threads = "", jvm = -1 }, finding) {
  const { store, data: { jvms }, paths } = recording;
  // A culprit may be a field, which no frame shows.
  const matches = code === "" ? null : new Matches(paths, exactSearch(code));
  const isFrame = matches !== null && matches.byFrame.includes(1);
  const gesture = `${finding} ${code}`;
  store.set({
    finding,
    range: recording.spanText(period),
    threads,
    jvm: jvms.length > 1 && jvm >= 0 ? jvms[jvm].name : "",
    profile: recording.findProfile(profile) ? profile : store.get("profile"),
    search: isFrame ? exactSearch(code) : "",
    view: "",
    zoom: "",
    callers: "",
  }, gesture);
  if (!isFrame || (profile !== "" && matches.weight(recording.shown().sides[0]) > 0)) return;
  // The code to blame may be elsewhere than the harm, as is the holder of a lock for which others wait.
  const elsewhere = profileOfMatches(recording, matches);
  if (elsewhere) store.set({ profile: elsewhere, threads: profile === "" ? threads : "" }, gesture);
}

/**
 * @param {Recording} recording
 * @param {number} index
 * @param {string} className
 * @param {Span} [episode] In place of the worst.
 * @returns {HTMLButtonElement} Chooses the finding, or if it is chosen, nothing.
 */
function findingButton(recording, index, className, episode) {
  const { store } = recording;
  const finding = recording.data.findings[index];
  const number = String(index + 1);
  const node = button(`${className} ${finding.severity}`, "", "", () => {
    const isChosen = store.get("finding") === number &&
      (!episode || store.get("range") === recording.spanText(episode));
    if (isChosen) selectSubject(recording, { profile: "", code: "" }, "");
    else selectSubject(recording, { ...finding, code: finding.culprit, period: episode ?? finding.period }, number);
  });
  store.listen(() => withAttributes(node, { "aria-pressed": store.get("finding") === number }));
  return node;
}

/**
 * @param {Recording["clock"]} clock
 * @param {Span} period
 * @returns {string} To the nearest seconds, as the text report has it.
 */
function periodText(clock, period) {
  const [from, to] = period.map((time) => Math.round(time / 1e3) * 1e3);
  return from === to ? `at ${clock.time(from, 1e3)}` : clock.span([from, to], 1e3);
}

/**
 * @param {Recording["clock"]} clock
 * @param {Span[]} episodes
 * @returns {string}
 */
function episodesText(clock, episodes) {
  const named = episodes.slice(0, 10).map((episode) => periodText(clock, episode));
  const more = episodes.length - named.length;
  return `Episodes: ${named.join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}

/**
 * @param {Recording} recording
 * @returns {HTMLElement}
 */
export function findingsCard(recording) {
  const { store, clock, data: { findings, allClear, blindSpots, unchecked, jvms } } = recording;
  const items = findings.map((finding, index) => {
    const { period, episodes, recurrence } = finding;
    const where = [recurrence, period ? (recurrence ? "the worst " : "") + periodText(clock, period) : "",
      jvms.length > 1 ? jvms[finding.jvm].name : "", finding.doubt];
    const head = findingButton(recording, index, "finding");
    head.append(element("span", "badge", `#${index + 1} ${finding.severity}`), element("span", "",
      element("strong", "", ...breakable(finding.title)), " ", element("code", "", ...breakable(finding.culprit)), " ",
      element("span", "muted", where.filter((text) => text !== "").join(", "))));
    const details = element("div", "finding-details",
      element("ul", "", ...[...finding.evidence, ...(recurrence ? [episodesText(clock, episodes)] : [])]
        .map((line) => element("li", "", ...breakable(line)))),
      element("p", "", ...breakable(finding.advice)), ...finding.commands.map(commandLine));
    store.listen(() => (details.hidden = store.get("finding") !== String(index + 1)));
    return element("li", finding.isSymptom ? "symptom" : "", head, details);
  });
  const isMinor = findings.map(({ severity, isSymptom }) => severity === "info" && !isSymptom);
  isMinor.forEach((_, index) => findings[index].isSymptom && (isMinor[index] = isMinor[index - 1]));
  const minor = items.filter((_, index) => isMinor[index]);
  const parts = [minor.length > 0 ? `Minor findings: ${minor.length}.` : "",
    unchecked.length > 0 ? "Some checks lacked their events." : ""];
  const more = element("details", "", element("summary", "muted", parts.join(" ")), element("ol", "", ...minor),
    element("ul", "muted", ...unchecked.map((line) => element("li", "", ...breakable(line)))));
  more.hidden = minor.length + unchecked.length === 0;
  store.listen(() => isMinor[Number(store.get("finding")) - 1] && (more.open = true));
  return element("section", "card findings", element("h2", "", "Findings"), element("p", "", allClear),
    element("ol", "", ...items.filter((_, index) => !isMinor[index])),
    element("ul", "notes", ...blindSpots.map((line) => element("li", "", ...breakable(line)))), more);
}

/**
 * @param {Axis} axis
 * @returns {HTMLElement[]} A row for each finding that has a time. Those that do not overlap share one.
 */
export function episodeRows(axis) {
  const { recording } = axis;
  /** @type {{periods: Span[], plot: HTMLElement}[]} */
  const rows = [];
  recording.data.findings.forEach(({ episodes, title, jvm }, index) => {
    if (episodes.length === 0) return;
    /** @type {Span} */
    const period = [episodes[0][0], episodes[episodes.length - 1][1]];
    let row = rows.find(({ periods }) => periods.every(([from, to]) => to < period[0] || from > period[1]));
    if (!row) rows.push(row = { periods: [], plot: element("div", "plot") });
    row.periods.push(period);
    for (const episode of episodes) {
      const node = withAttributes(findingButton(recording, index, "episode", episode), { title, tabindex: -1 });
      node.append(`#${index + 1} ${title}`);
      axis.store.listen(() => axis.place(node, recording.jvms().includes(jvm) ? episode : null));
      row.plot.append(node);
    }
  });
  return rows.map(({ plot }, index) =>
    element("div", "plot-row episodes", element("div", "", index === 0 ? "Episodes" : ""), plot));
}

/**
 * @param {Recording} recording
 * @param {() => void} reveal Brings the flame graph into sight.
 * @returns {HTMLElement}
 */
export function answersCard(recording, reveal) {
  const answers = recording.data.answers.map(({ question, summary, profile, suspects, notes, command }) => {
    const rows = suspects.map(({ share, code, detail, isUnder }) => {
      const name = element("code", "", ...breakable(code));
      const link = button("link", "", "Show it in the flame graph", () => {
        selectSubject(recording, { profile, code }, "");
        reveal();
      });
      const hasLink = recording.findProfile(profile) !== undefined;
      if (hasLink) link.append(name);
      const percent = element("td", "", share === null ? "" : `${Math.round(100 * share) || "<1"}%`);
      percent.style.setProperty("--part", `${100 * Number(share)}%`);
      return element("tr", "", percent,
        element("td", isUnder ? "under" : "", hasLink ? link : name,
          element("span", "muted", " · ", ...breakable(detail))));
    });
    return element("div", "answer", element("h3", "", question), element("p", "muted", summary),
      element("table", "", ...rows),
      element("ul", "notes", ...notes.map((note) => element("li", "", ...breakable(note)))),
      ...(command ? [commandLine(command)] : []));
  });
  return element("section", "card", element("h2", "", "The whole recording"), element("div", "answers", ...answers),
    element("p", "muted", ...breakable(recording.data.ownCode)));
}
