"""Usage: spark-submit check.py JFR TESTDATA LAKE

Checks what the Spark job made of the fleet that `run` records, and that Spark and Arrow read from our Parquet the
values that the JDK's tool prints.
"""

import json
import runpy
import struct
import subprocess
import sys
import tempfile
import unittest
from collections import Counter, defaultdict
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import pyarrow.parquet  # type: ignore[import]
from pyspark.sql import SparkSession  # type: ignore[import]

JFR, TESTDATA, LAKE = (Path(argument).absolute() for argument in sys.argv[1:])
spark = SparkSession.builder.config("spark.sql.shuffle.partitions", "2").getOrCreate()


def ask(sql: str, **tables: str) -> list[tuple[Any, ...]]:
    frames = {name: spark.read.parquet(str(LAKE / path)) for name, path in tables.items()}
    return [tuple(row) for row in spark.sql(sql, **frames).collect()]


def read_with_arrow(path: str) -> list[dict[str, Any]]:
    return list(pyarrow.parquet.read_table(path).to_pylist())


def printed_by_the_jdk(name: str) -> bytes:
    return subprocess.check_output(["zstd", "-dc", TESTDATA / "expected" / f"{name}.zst"])


def frames_of(values: dict[str, Any]) -> list[dict[str, Any]]:
    return list(values["stackTrace"]["frames"]) if values.get("stackTrace") else []


def comparable(value: Any) -> Any:
    """The JDK prints an unsigned long as signed, and a float with only the digits that tell it apart."""
    if value in (-2**31, -2**63):  # The JDK prints these as N/A in text.
        return None
    if isinstance(value, float):
        return struct.pack("f", value)
    return value % 2**64 if isinstance(value, int) else value


class Fleet(unittest.TestCase):
    def test_every_request_counts_once_and_joins_one_stack(self) -> None:
        counts = ask("SELECT count(*), sum(number), min(methods[0]) FROM {requests} JOIN {stacks} USING (stackTrace) "
                     "GROUP BY jvm_id", requests="events/fleet.Request", stacks="stacks")
        self.assertEqual(counts, [(38 * 100, 38 * 5050, "Service.handle")] * 5)

    def test_duckdb_reads_the_partitions(self) -> None:
        sql = f"SELECT count(DISTINCT jvm_id), count(*) FROM '{LAKE}/events/fleet.Request/*/*.parquet'"
        self.assertEqual(subprocess.check_output(["duckdb", "-list", "-noheader", "-c", sql]), b"5|19000\n")

    def test_the_odd_jvm_is_found(self) -> None:
        found = ask("SELECT DISTINCT regexp_extract(source_file, '/(.)/[0-9]+.jfr$') FROM {findings} "
                    "JOIN {requests} USING (jvm_id) WHERE kind = 'explicit-gc' AND source_file LIKE '%/0.jfr'",
                    findings="findings", requests="events/fleet.Request")
        self.assertEqual(found, [("d",)])

    def test_damaged_files_are_named(self) -> None:
        problems = ask("SELECT status, message FROM {problems} ORDER BY status, files[0]", problems="problems")
        self.assertEqual([status for status, _ in problems], [1, 1, 3])
        for (_, message), name in zip(problems, ["empty.jfr", "text.jfr", "b/cut.jfr"]):
            self.assertIn(name, message)

    def test_all_jdks_share_a_schema(self) -> None:
        for table in (LAKE / "events").iterdir():
            schemas = {tuple(pyarrow.parquet.read_schema(part)) for part in table.glob("*/*.parquet")}
            self.assertEqual(len(schemas), 1, table.name)
        # Its safepointId became unsigned in JDK 17.
        operations = sum(printed_by_the_jdk(f"{name}/print.txt").count(b"jdk.ExecuteVMOperation {")
                         for name in ["shop", "shop-8", "shop-11", "shop-17", "shop-21"])
        self.assertEqual(ask("SELECT count(safepointId) FROM {operations} WHERE jvm LIKE 'Shop%'",
                             operations="events/jdk.ExecuteVMOperation"), [(operations,)])

    def test_one_private_recording_makes_the_result_private(self) -> None:
        self.assertEqual(LAKE.stat().st_mode & 0o777, 0o700)
        self.assertEqual(sorted(path.name for path in LAKE.iterdir()), ["events", "findings", "problems", "stacks"])


class Findings(unittest.TestCase):
    def test_times_of_any_release_become_timestamps(self) -> None:
        job = runpy.run_path(str(TESTDATA.parent / "tools/spark/fleet.py"))
        finding = dict.fromkeys(job["FINDING_MEMBERS"], "")
        # jfr 0.2.0 wrote the first.
        times = ["2024-01-01T12:45Z", "2024-01-01T12:45:00Z", "2024-01-01T12:45:00.250Z", None]
        rows = [job["finding_row"]("id", {**finding, "from": time, "to": time}) for time in times]
        table = spark.createDataFrame(rows, job["FINDING_COLUMNS"])
        minute = int(datetime(2024, 1, 1, 12, 45, tzinfo=timezone.utc).timestamp()) * 1000
        self.assertEqual([row[0] for row in table.selectExpr("unix_millis(to_time)").collect()],
                         [minute, minute, minute + 250, None])


class Readers(unittest.TestCase):
    def test_arrow_and_spark_read_what_the_jdk_prints(self) -> None:
        events = defaultdict(list)
        for event in json.loads(printed_by_the_jdk("shop/print.json"))["recording"]["events"]:
            events[event["type"]].append(event["values"])
        with tempfile.TemporaryDirectory() as folder:
            subprocess.check_call([JFR, "export", "--format", "parquet", "--output", folder, TESTDATA / "shop.jfr"])
            stacks = {row["stackTrace"]: row["lines"] for row in read_with_arrow(f"{folder}/stacks.parquet")}
            for name, printed in events.items():
                rows = read_with_arrow(f"{folder}/{name}.parquet")
                # The fields that the JDK prints as the plain values that they are. Its order is another.
                names = [field for field, value in printed[0].items() if isinstance(value, (int, float, str))
                         and (not isinstance(value, str) or isinstance(rows[0].get(field), str))]
                ours = Counter((row["startTime"], *(comparable(row[field]) for field in names),
                                *stacks.get(row.get("stackTrace"), [])[:2]) for row in rows)
                theirs = Counter((datetime.fromisoformat(values["startTime"]),
                                  *(comparable(values[field]) for field in names),
                                  *(max(frame["lineNumber"], 0) for frame in frames_of(values))) for values in printed)
                self.assertEqual(ours, theirs, name)
            for name in ["stacks", "shop.Order", "jdk.GCHeapSummary", "jdk.CPULoad", "jdk.BooleanFlag"]:
                path = f"{folder}/{name}.parquet"
                by_spark = [[value.astimezone() if isinstance(value, datetime) else value for value in row]
                            for row in spark.read.parquet(path).collect()]
                self.assertEqual(by_spark, [list(row.values()) for row in read_with_arrow(path)])


unittest.main(argv=sys.argv[:1], warnings="ignore")
