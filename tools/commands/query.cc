#include "tools/cli/input_options.h"
#include "tools/cli/table_options.h"
#include "tools/commands/commands.h"
#include "views/catalogue/view_printer.h"

namespace jfr {

ExitStatus run_query(CommandLine& line, Console& console) {
  line.usage("[OPTION...] QUERY FILE...");
  line.about(
      "Answers your own question about a recording, in a dialect of SQL:\n"
      "SELECT item [AS name], ... FROM type, ... [WHERE condition] [GROUP BY key, ...] [HAVING condition] "
      "[ORDER BY key [DESC], ...] [LIMIT n]\n"
      "Aggregates are COUNT, SUM, AVG, MIN, MAX, MEDIAN, P90, P95, P99, P999, STDEV, FIRST, LAST, "
      "LAST_BATCH, DIFF, "
      "UNIQUE, SET and LIST. Fields may be paths, such as stackTrace.topFrame or context.traceId, and "
      "numbers may "
      "have units, such as 20ms or 1MB.\n"
      "'jfr metadata FILE' lists the types and their fields, 'jfr view --verbose VIEW FILE' shows a query to "
      "start "
      "from, and 'man jfr-query' describes the language.");
  TableOptions table(line);
  InputOptions options(line, InputOptions::kSelection | InputOptions::kPid);
  line.example("jfr query 'SELECT COUNT(*), MEDIAN(duration), P99(duration) FROM shop.Order' app.jfr",
               "See how long your own event takes.");
  line.example(
      "jfr query 'SELECT host, COUNT(*) AS n FROM SocketRead WHERE duration > 20ms GROUP BY host ORDER BY n "
      "DESC' app.jfr",
      "Find the hosts that answer slowly.");
  line.example(
      "jfr query --format csv 'SELECT BUCKET(startTime, 1s), SUM(duration) FROM GCPhasePause GROUP BY 1' "
      "app.jfr",
      "Get the pause time in each second, for a chart.");
  std::vector<std::string> operands = line.parse();
  if (operands.empty()) throw UsageError("missing query and file");

  Query query;
  try {
    query = parse_query(operands.front());
  } catch (const QueryError& error) {
    throw UsageError(error.what());
  }
  operands.erase(operands.begin());
  const std::unique_ptr<Input> input = options.open(operands, console, query.uses_context() ? 2 : 1);
  ViewPrinter(*input, table.format(), console.out()).print_query(std::move(query));
  return finish_reading(*input);
}

}  // namespace jfr
