import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { binPath, envFor, FIXTURES, json, put, ROOT, tempDir } from "../support/cli.js";
import { documentedQueries, query } from "../support/duckdb.js";

const PARTITIONS = 7;

/** A conda environment that holds Spark and Java. It is made on the first run. */
function sparkEnvironment() {
  const prefix = process.env.SPARK_TEST_ENV ?? path.join(ROOT, "node_modules/.cache/spark");
  const python = path.join(prefix, "bin/python");
  if (!fs.existsSync(python)) {
    const packages = ["pyspark>=4", "openjdk=17"];
    execFileSync("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages], { stdio: "inherit" });
  }
  const home = execFileSync(python, ["-c", "import pyspark; print(pyspark.__path__[0])"], { encoding: "utf8" }).trim();
  return {
    PATH: `${prefix}/bin:/usr/bin:/bin`,
    SPARK_HOME: home,
    SPARK_SCALA_VERSION: "2.13",
    SPARK_LOCAL_IP: "127.0.0.1",
    SPARK_LOCAL_HOSTNAME: "localhost",
    PYSPARK_PYTHON: python,
  };
}

test("two executors give the rows and causes of one machine, though tasks are killed", async () => {
  const home = tempDir();
  const broken = put(path.join(home, "logs/broken.jsonl"), "not a log\n");
  const inputs = ["--as-of", new Date(Date.now() + 86_400_000).toISOString(), FIXTURES, broken];
  const { rows } = await json(home, ["scan", "--out", "fleet.parquet", ...inputs]);
  expect(Math.min(rows.session, rows.finding)).toBeGreaterThan(50);

  const spark = sparkEnvironment();
  const doctor = [process.execPath, path.join(ROOT, "test/spark/dying-doctor.js"), home, binPath()];
  const settings = [
    "spark.ui.enabled=false",
    "spark.master.rest.enabled=false",
    "spark.sql.shuffle.partitions=2",
    "spark.scheduler.minRegisteredResourcesRatio=1",
    "spark.scheduler.maxRegisteredResourcesWaitingTime=120s",
  ];
  const job = spawnSync(
    path.join(spark.SPARK_HOME, "bin/spark-submit"),
    [
      ...["--master", "local-cluster[2,1,1024]", ...settings.flatMap((setting) => ["--conf", setting])],
      ...[path.join(ROOT, "spark/scan.py"), "--out", path.join(home, "out"), "--partitions", String(PARTITIONS)],
      ...["--doctor", doctor.map((word) => JSON.stringify(word)).join(" "), ...inputs],
    ],
    { cwd: home, env: envFor(home, spark), encoding: "utf8", maxBuffer: 2 ** 28, timeout: 600_000 },
  );
  expect(job.status, job.stdout + job.stderr.slice(-6000)).toBe(0);

  const attempts = fs.readFileSync(path.join(home, "attempts"), "utf8").trim().split("\n");
  expect(attempts).toHaveLength(PARTITIONS + 2);
  expect(new Set(attempts).size).toBe(2);

  const sorted = (sql) =>
    query(
      `SET TimeZone = 'UTC'; SELECT COLUMNS(*)::VARCHAR FROM (${sql.replace(/;\s*$/, "")}) ORDER BY ALL`,
      home,
    ).then((found) => JSON.parse(JSON.stringify(found).replaceAll('+00"', '"')));
  expect(await sorted("FROM 'out/rows/*.parquet'")).toEqual(await sorted("FROM 'fleet.parquet'"));
  expect(await sorted("SELECT * EXCLUDE (schema_version) FROM 'out/causes/*.parquet'")).toEqual(
    await sorted(documentedQueries()["Findings merged by signature"]),
  );
});
