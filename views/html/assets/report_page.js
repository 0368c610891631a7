// @ts-check
// The page of `jfr report`, from what report_page.cc writes.
/* global pageData, element, button, pageHeader, formatWeight, timeChart, FlameView */

/**
 * @typedef {object} Answer
 * @property {string} question
 * @property {string} summary
 * @property {{share: number, code: string, detail: string}[]} suspects
 * @property {string} gap
 * @property {string} command
 * @property {FlameData} [graph]
 */

/**
 * @typedef {object} ReportData
 * @property {string} title
 * @property {string} subtitle
 * @property {number} startMillis
 * @property {number} seconds
 * @property {number[][]} jvmLoad
 * @property {number[][]} machineLoad
 * @property {number[][]} heapAfterGc
 * @property {number[][]} pauses
 * @property {Answer[]} answers
 */

/**
 * @param {Answer["suspects"]} suspects
 * @returns {HTMLElement}
 */
function suspectList(suspects) {
  const leastShare = 0.015;
  const shown = suspects.filter(({ share }, rank) => rank === 0 || share >= leastShare);
  const cells = shown.flatMap(({ share, code, detail }) => {
    const bar = element("div", "");
    bar.style.width = `${100 * share}%`;
    return [
      element("span", "share", `${(100 * share).toFixed(0)}%`),
      element("div", "meter", bar),
      element("code", "", code),
      element("span", "muted", detail),
    ];
  });
  return element("div", "findings", ...cells);
}

/**
 * @param {Answer} answer
 * @returns {HTMLElement}
 */
function answerRow(answer) {
  const title = element("div", "", element("h2", "", answer.question), element("p", "muted", answer.summary));
  const body = element("div", "answer-body");
  if (answer.suspects.length > 0) body.append(suspectList(answer.suspects));
  if (answer.gap) body.append(element("p", "gap", answer.gap));
  if (answer.command) body.append(element("p", "muted", element("code", "command", answer.command)));
  return element("section", "answer", title, body);
}

/**
 * Shows one graph at a time, and makes each when it is first chosen.
 * @param {FlameData[]} graphs
 * @returns {HTMLElement}
 */
function flameCard(graphs) {
  /** @type {FlameView[]} */
  const views = [];
  let shown = 0;
  const place = element("div", "");
  const tabs = graphs.map(({ title }, index) => button("tab", title, "", () => show(index)));
  /** @param {number} index */
  function show(index) {
    shown = index;
    tabs.forEach((tab, other) => tab.setAttribute("aria-pressed", String(other === index)));
    views[index] = views[index] || new FlameView(graphs[index], false);
    place.replaceChildren(views[index].node);
  }
  show(0);
  const heading = element("div", "tabs", element("h2", "", "Flame graphs"), ...tabs);
  const card = element("section", "card flames", heading, place);
  // Elsewhere on the page, keys such as Ctrl+F stay the browser's.
  card.tabIndex = -1;
  card.addEventListener("keydown", (event) => views[shown].handleKey(event));
  return card;
}

/**
 * @param {ReportData} report
 * @returns {ChartSpec[]}
 */
function chartSpecs(report) {
  return [
    {
      title: "CPU load",
      series: [
        { label: "Machine", colour: "muted", points: report.machineLoad },
        { label: "JVM", colour: "bar", points: report.jvmLoad },
      ],
      format: (value) => `${Number((100 * value).toFixed(1))}%`,
      base: 1000,
      spikes: false,
      missing: "Not recorded. It takes jdk.CPULoad#enabled=true.",
    },
    {
      title: "Heap after GC",
      series: [{ label: "In use", colour: "accent", points: report.heapAfterGc }],
      format: (value) => formatWeight(value, "bytes"),
      base: 1024,
      spikes: false,
      missing: "No collection was recorded. It takes jdk.GCHeapSummary#enabled=true.",
    },
    {
      title: "GC pauses",
      series: [{ label: "Pause", colour: "grew", points: report.pauses }],
      format: (value) => formatWeight(value, "nanoseconds"),
      base: 1000,
      spikes: true,
      missing: "No pause was recorded. It takes jdk.GCPhasePause#enabled=true.",
    },
  ];
}

{
  const report = /** @type {ReportData} */ (pageData());
  const charts = chartSpecs(report).map((spec) => timeChart(spec, report.startMillis, report.seconds));
  const graphs = report.answers.flatMap(({ graph }) => (graph ? [graph] : []));
  const page = element("main", "report", pageHeader(report.title, report.subtitle),
    element("div", "card answers", ...report.answers.map(answerRow)), element("div", "charts", ...charts));
  if (graphs.length > 0) page.append(flameCard(graphs));
  document.body.append(page);
}
