"""examples/spark on Spark itself: a master, two workers and their executor processes, all on loopback."""

import json
import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from tests.support import ROOT
from tests.support.java import javac, run_main
from tests.support.maven import local_repository, mvn
from tests.support.process import TIMEOUT_SECONDS
from tests.support.toolchains import jdk17

PROGRAMS = Path(__file__).parent / "programs"
FILES, ROWS = 24, 70
WORDS = ("the", "cat", "river", "Zürich", "naïve", "compiles", "quickly,", "日本語", "42", "isn't", "far.")
LOADING = "Loading the pipeline"


def build(embeddings, folder):
    """Returns the example's jar, and a Spark home that holds the jars that Maven Central has."""
    example = shutil.copytree(ROOT / "examples/spark", folder / "example", ignore=lambda *_: ["target"])
    repository = local_repository(folder / "repository", without="embeddings")
    (pom,) = (embeddings / "dist").glob("embeddings-[0-9]*.pom")
    install = "org.apache.maven.plugins:maven-install-plugin:3.2.0:install-file"
    mvn(folder, repository, install, f"-Dfile={pom.with_suffix('.jar')}", f"-DpomFile={pom}")
    home = folder / "spark"
    copy = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"
    only_spark = ("-DincludeScope=provided", f"-DoutputDirectory={home / 'jars'}")
    mvn(example, repository, "package", copy, *only_spark, jdk=jdk17())
    (home / "RELEASE").touch()
    return example / "target/embed-0.1.0.jar", home


def write_documents(folder):
    """Each file becomes a partition. Returns the same texts as plain files."""
    chance, plain = random.Random(1), []
    (folder / "in").mkdir()
    for part in range(FILES):
        texts = [" ".join(chance.choices(WORDS, k=chance.randint(1, 12))) for _ in range(ROWS)]
        rows = [{"id": part * ROWS + at, "text": text} for at, text in enumerate(texts)]
        (folder / f"in/{part}.json").write_text("\n".join(map(json.dumps, [*rows, {"id": -1}])))
        plain.append(folder / f"{part}.txt")
        plain[-1].write_text("\n".join(texts), "utf-8")
    return plain


def submit(jar, home, folder, log):
    plugin = javac(folder / "plugin", PROGRAMS / "Casualty.java", classpath=home.glob("jars/spark-core*"))
    settings = {
        "ui.enabled": "false",
        "master.rest.enabled": "false",
        "driver.host": "127.0.0.1",
        "driver.bindAddress": "127.0.0.1",
        "cores.max": 4,
        "scheduler.minRegisteredResourcesRatio": 1,
        "scheduler.maxRegisteredResourcesWaitingTime": f"{TIMEOUT_SECONDS}s",
        "sql.files.openCostInBytes": 1 << 30,
        "plugins": "Casualty",
        "executorEnv.CASUALTY": folder / "casualty",
        "executor.extraClassPath": plugin,
        "executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    command = [
        jdk17().program("java"),
        *("-XX:TieredStopAtLevel=1", "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED"),
        *(f"-Djava.io.tmpdir={folder}", "-cp", f"{home}/jars/*{os.pathsep}{plugin}"),
        *("org.apache.spark.deploy.SparkSubmit", "--master", "local-cluster[2,2,1024]", "--class", "Embed"),
        *(word for key, value in settings.items() for word in ("--conf", f"spark.{key}={value}")),
        *(jar, folder / "in", folder / "out"),
    ]
    environment = os.environ | {
        "JAVA_HOME": str(jdk17().home),
        "SPARK_HOME": str(home),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
    }
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log, process_group=0)


def kill_the_casualty(driver, marker):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while driver.poll() is None and time.monotonic() < deadline:
        if marker.is_symlink():
            executor = int(marker.readlink().name)
            assert executor != driver.pid == os.getpgid(executor)
            os.kill(executor, signal.SIGKILL)
            return
        time.sleep(0.05)


@pytest.mark.full
def test_a_job_survives_the_loss_of_an_executor(embeddings, tmp_path):
    jar, home = build(embeddings, tmp_path)
    plain = write_documents(tmp_path)
    with (tmp_path / "driver.log").open("w") as log, submit(jar, home, tmp_path, log) as driver:
        try:
            kill_the_casualty(driver, tmp_path / "casualty")
            driver.wait(TIMEOUT_SECONDS)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(driver.pid, signal.SIGKILL)
    said = (tmp_path / "driver.log").read_text("utf-8")
    assert driver.returncode == 0, said[-6000:]
    assert "ExecutorLostFailure" in said
    assert LOADING not in said

    logs = [file.read_text("utf-8") for file in home.glob("work/*/*/stderr")]
    tasks = [each.count("Starting a task") for each in logs]
    assert sum(tasks) > FILES
    assert sum(count > 1 for count in tasks) >= 2
    assert [each.count(LOADING) for each in logs] == [min(count, 1) for count in tasks]

    lines = [line for file in tmp_path.glob("out/*.json") for line in file.read_text().splitlines()]
    rows = sorted(map(json.loads, lines), key=lambda row: row["id"])
    assert [row["id"] for row in rows] == list(range(FILES * ROWS))
    alone = run_main(PROGRAMS / "Alone.java", *plain, classpath=[jar], name="embeddings", transport="jna")
    expected = np.array([json.loads(line) for line in alone.stdout.splitlines()], np.float32)
    assert len(np.unique(expected, axis=0)) > FILES * ROWS / 2
    np.testing.assert_array_equal(np.array([row["embedding"] for row in rows], np.float32), expected)
