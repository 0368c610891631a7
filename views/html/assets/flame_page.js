// @ts-check
// The page of `jfr flamegraph` and `jfr diff`.
/* global pageData, element, pageHeader, FlameView */

{
  const { graph, reversed } = /** @type {{graph: FlameData, reversed: number}} */ (pageData());
  const view = new FlameView(graph, reversed === 1);
  document.body.append(element("main", "flame-page", pageHeader(graph.title, graph.subtitle), view.node));
  document.addEventListener("keydown", (event) => view.handleKey(event));
  view.draw();
}
