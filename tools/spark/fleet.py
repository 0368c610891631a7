#!/usr/bin/env python3
"""Converts a folder of recordings to partitioned Parquet, and diagnoses each JVM, on Spark's executors.

Both folders must have the same path on the driver and on every executor.
"""

import argparse
import hashlib
import json
import os
import shutil
import stat
import subprocess
import sys
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow  # type: ignore[import]
import pyarrow.parquet  # type: ignore[import]
from pyspark import SparkFiles  # type: ignore[import]
from pyspark.sql import SparkSession  # type: ignore[import]

DAMAGED = 3  # jfr's exit status when its result covers only the readable part of the input.
FINDING_MEMBERS = ["jvm", "severity", "kind", "title", "culprit"]
FINDING_COLUMNS = ("jvm_id string, jvm string, severity string, kind string, title string, culprit string, "
                   "from_time timestamp, to_time timestamp, json string")
PROBLEM_COLUMNS = "jvm_id string, files array<string>, command string, status int, message string"

Columns = dict[str, pyarrow.DataType]


class Converted(NamedTuple):
    tables: dict[str, Columns]  # By event type.
    findings: list[tuple[Any, ...]]
    problems: list[tuple[str, list[str], str, int, str]]


def run_jfr(program: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    # Spark gives a task one core.
    return subprocess.run([SparkFiles.get(program), *arguments, "--jobs", "1"], stdin=subprocess.DEVNULL,
                          capture_output=True, encoding="utf-8", errors="replace", check=False)


def identify(program: str, file: Path) -> str:
    """A name for the file's JVM. In containers many have the same main class and pid, but not the same start."""
    query = "SELECT jvm AS name, jvmStartTime AS start FROM jdk.JVMInformation GROUP BY jvm, jvmStartTime"
    jvms = json.loads(run_jfr(program, "query", "--format", "json", query, file).stdout or "[]")
    name = jvms[0]["name"] if jvms else "unknown"
    return f"{name}-{hashlib.sha256(ascii(jvms or file).encode()).hexdigest()[:12]}"


def finding_row(jvm_id: str, finding: dict[str, Any]) -> tuple[Any, ...]:
    # Not left to Spark, which cannot read the times without seconds that jfr 0.2.0 writes.
    period = (finding[end] and datetime.fromisoformat(finding[end].replace("Z", "+00:00")) for end in ("from", "to"))
    return jvm_id, *(finding[member] for member in FINDING_MEMBERS), *period, json.dumps(finding)


def convert(program: str, jvm_id: str, files: list[Path], drafts: Path) -> Converted:
    """Takes a JVM's files together, so that overlapping dumps count once and slow trends show."""
    export = run_jfr(program, "export", "--format", "parquet", "--output", drafts / jvm_id, *files)
    report = run_jfr(program, "report", "--format", "json", *files)
    findings = json.loads(report.stdout)["findings"] if report.returncode in (0, DAMAGED) else []
    names = [os.fsencode(file).decode(errors="replace") for file in files]
    problems = [(jvm_id, names, run.args[1], run.returncode, run.stderr.strip())
                for run in (export, report) if run.returncode != 0]
    return Converted(
        {path.stem: {field.name: field.type for field in pyarrow.parquet.read_schema(path)}
         for path in (drafts / jvm_id).glob("*.parquet") if path.stem != "stacks"},
        [finding_row(jvm_id, finding) for finding in findings],
        problems[:1] if export.returncode == report.returncode else problems)


def common_type(a: pyarrow.DataType, b: pyarrow.DataType) -> pyarrow.DataType:
    if a == b:
        return a
    if pyarrow.types.is_integer(a) and pyarrow.types.is_integer(b):
        return pyarrow.int64()
    return pyarrow.float64() if pyarrow.types.is_floating(a) and pyarrow.types.is_floating(b) else pyarrow.string()


def unite(jvms: list[Converted]) -> dict[str, Columns]:
    """One schema for each event type. Spark would take that of any one file, and drop the others' columns."""
    united: dict[str, Columns] = defaultdict(dict)
    for jvm in jvms:
        for table, columns in jvm.tables.items():
            for name, kind in columns.items():
                united[table][name] = common_type(united[table].get(name, kind), kind)
    return united


def publish(draft: Path, columns: Columns, partition: Path) -> None:
    partition.mkdir(parents=True, exist_ok=True)
    source = pyarrow.parquet.ParquetFile(draft)
    schema = pyarrow.schema(columns)
    if source.schema_arrow == schema:
        shutil.copyfile(draft, partition / "part.parquet")
        return
    with pyarrow.parquet.ParquetWriter(partition / "part.parquet", schema, compression="zstd") as writer:
        for batch in source.iter_batches():
            writer.write_batch(pyarrow.record_batch(
                [batch[name].cast(kind, safe=False) if name in batch.schema.names else pyarrow.nulls(len(batch), kind)
                 for name, kind in columns.items()], schema=schema))


def run(spark: SparkSession, jfr: Path, files: list[Path], output: Path) -> int:
    context = spark.sparkContext
    context.addFile(str(jfr))  # The jfr on an executor's PATH would be the JDK's.
    drafts = output / "unfinished"
    by_jvm: dict[str, list[Path]] = defaultdict(list)
    for file, jvm_id in zip(files, context.parallelize(files).map(lambda file: identify(jfr.name, file)).collect()):
        by_jvm[jvm_id].append(file)
    jvms = context.parallelize(by_jvm.items(), len(by_jvm))
    converted: list[Converted] = jvms.map(lambda jvm: convert(jfr.name, jvm[0], jvm[1], drafts)).collect()
    united = unite(converted)
    parts = [(jvm_id, table) for jvm_id, jvm in zip(by_jvm, converted) for table in jvm.tables]
    context.parallelize(parts).foreach(lambda part: publish(
        drafts / part[0] / f"{part[1]}.parquet", united[part[1]], output / "events" / part[1] / f"jvm_id={part[0]}"))

    findings = [finding for jvm in converted for finding in jvm.findings]
    problems = [problem for jvm in converted for problem in jvm.problems]
    spark.createDataFrame(findings, FINDING_COLUMNS).coalesce(1).write.parquet(f"file://{output}/findings")
    spark.createDataFrame(problems, PROBLEM_COLUMNS).coalesce(1).write.parquet(f"file://{output}/problems")
    if parts:
        # JVMs share stacks, and a join would count a sample once for each copy.
        stacks = spark.read.parquet(f"file://{drafts}/*/stacks.parquet").dropDuplicates(["stackTrace"])
        stacks.write.parquet(f"file://{output}/stacks")
        shutil.rmtree(drafts)

    for *_, message in problems:
        print(message, file=sys.stderr)
    print(f"{len(files)} files, {sum(bool(jvm.tables) for jvm in converted)} JVMs, {len(findings)} findings "
          f"and {len(problems)} problems: see {output}")
    return 0 if parts else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder to search for *.jfr, compressed or not")
    parser.add_argument("output", type=Path, help="the folder to make")
    parser.add_argument("--jfr", default="jfr", help="the program to send to the executors (default: the one on PATH)")
    arguments = parser.parse_args()
    recordings, output = arguments.recordings.absolute(), arguments.output.absolute()
    jfr = shutil.which(arguments.jfr)
    if not jfr or b"parquet" not in subprocess.run([jfr, "help", "export"], capture_output=True, check=False).stdout:
        parser.error(f"{jfr or arguments.jfr} is not a jfr that exports Parquet; name one with --jfr")
    files = sorted(path for path in recordings.rglob("*") if ".jfr" in path.suffixes[-2:] and path.is_file())
    if not files:
        parser.error(f"there are no recordings in {recordings}")
    if output.exists():
        parser.error(f"{output} exists; remove it, or choose another folder")
    folders = {folder for file in files for folder in file.parents if folder.is_relative_to(recordings)}
    is_public = all(path.stat().st_mode & stat.S_IROTH for path in [*files, *folders])
    output.mkdir(0o777 if is_public else 0o700, parents=True)

    builder = SparkSession.builder.appName("jfr fleet").config("spark.sql.parquet.compression.codec", "zstd")
    with builder.config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS").getOrCreate() as spark:
        return run(spark, Path(jfr).resolve(), files, output)


if __name__ == "__main__":
    sys.exit(main())
