// @ts-check
// The page of `jfr report`, from what report_page.cc writes.
/* global pageData, element, pageHeader, formatWeight, timeChart, FlameView */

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
  const leastShare = 0.005;
  const cells = suspects.filter(({ share }, rank) => rank === 0 || share >= leastShare).flatMap(({ share, code, detail }) => {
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
 * The graph is made when it is first opened.
 * @param {FlameData} graph
 * @param {boolean} open
 * @returns {HTMLElement}
 */
function flameSection(graph, open) {
  const details = element("details", "", element("summary", "", "Flame graph"));
  details.addEventListener("toggle", () => {
    const view = new FlameView(graph, false);
    view.node.tabIndex = -1;
    view.node.addEventListener("keydown", (event) => view.handleKey(event));
    details.append(view.node);
    view.draw();
  }, { once: true });
  details.open = open;
  return details;
}

/**
 * @param {Answer} answer
 * @param {number} index
 * @returns {HTMLElement}
 */
function answerCard(answer, index) {
  const title = element("div", "card-title", element("h2", "", answer.question), element("span", "muted", answer.summary));
  const card = element("section", "card answer", title);
  if (answer.suspects.length > 0) card.append(suspectList(answer.suspects));
  if (answer.gap) card.append(element("p", "gap", answer.gap));
  if (answer.command) card.append(element("p", "muted", "Dig deeper: ", element("code", "command", answer.command)));
  if (answer.graph) card.append(flameSection(answer.graph, index === 0));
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
  document.body.append(element("main", "report", pageHeader(report.title, report.subtitle),
    element("div", "charts", ...charts), ...report.answers.map(answerCard)));
}
