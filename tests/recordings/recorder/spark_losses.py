"""Runs small jobs on real Spark, kills executors at known times, and prints what its log says.

    unshare -n sh -c 'ip link set lo up && python spark_losses.py NAME' >> spark-losses.jsonl

It needs pyspark. Spark runs in its local-cluster mode, in which each executor is a process that its
worker replaces. Tasks sleep, so that their times do not depend on the machine.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import asdict, dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Iterator

# The seconds of each task, by stage. Each stage reads the shuffle of the one before.
THREE_STAGES = [[8] * 24, [16] * 12, [24] * 6]
LONG_LAST_STAGE = [[4], [60]]
DYNAMIC = {
    "spark.dynamicAllocation.enabled": "true",
    "spark.dynamicAllocation.initialExecutors": "4",
    "spark.dynamicAllocation.maxExecutors": "4",
    "spark.dynamicAllocation.executorIdleTimeout": "20s",
}
SHORT_TRACKING = {**DYNAMIC, "spark.dynamicAllocation.shuffleTracking.timeout": "30s"}


@dataclass
class Case:
    executors: int
    # The queries run in turn. Each is a list of stages.
    queries: list[list[list[int]]]
    # Seconds from the first stage's submission, and the worker whose executor is killed.
    kills: list[tuple[int, int]] = field(default_factory=list)
    conf: dict[str, str] = field(default_factory=dict)
    caches_first_query: bool = False


def cases() -> dict[str, Case]:
    kills_by_size = {
        2: {"scan": [62], "join": [154], "last": [232], "twice": [122, 300]},
        4: {"scan": [30], "join": [76], "last": [112], "twice": [60, 156]},
        6: {"scan": [21], "join": [58], "last": [80], "twice": [44, 108]},
    }
    found = {
        f"{size}-{name}": Case(size, [THREE_STAGES], [(at, i) for i, at in enumerate(times)])
        for size, kills in kills_by_size.items()
        for name, times in kills.items()
    }
    repeated = [(20 + 45 * i, 0) for i in range(4)]
    two_queries = [[[4] * 4, [4] * 4], [[60, 4]]]
    return {
        **{f"{size}-undisturbed": Case(size, [THREE_STAGES]) for size in kills_by_size},
        **found,
        "fetch-undisturbed": Case(1, [LONG_LAST_STAGE]),
        "fetch-three-failures": Case(1, [LONG_LAST_STAGE], repeated[:3]),
        "fetch-four-failures": Case(1, [LONG_LAST_STAGE], repeated),
        "idle-no-shuffle": Case(4, [[[60, 4, 4, 4]]], conf=DYNAMIC),
        "idle-shuffle": Case(4, two_queries, conf=DYNAMIC),
        "idle-shuffle-timeout": Case(4, two_queries, conf=SHORT_TRACKING),
        "idle-shuffle-in-use": Case(4, [[[4] * 4, [60, 4]]], conf=SHORT_TRACKING),
        "idle-cache": Case(4, [[[4] * 4], [[60, 4]]], conf=DYNAMIC, caches_first_query=True),
    }


def run_query(context: Any, stages: list[list[int]], caches: bool) -> None:
    def task(seconds: list[int], index: int, rows: Iterator[Any]) -> list[tuple[int, int]]:
        list(rows)
        time.sleep(seconds[index])
        return [(key, index) for key in range(24)]

    data = context.parallelize(range(len(stages[0])), len(stages[0]))
    for number, seconds in enumerate(stages):
        if number > 0:
            data = data.partitionBy(len(seconds), lambda key: key)
        data = data.mapPartitionsWithIndex(partial(task, seconds))
    (data.cache() if caches else data).count()


def executors_of(driver: int) -> dict[str, int]:
    """The process of each of the driver's executors, by its worker's address."""
    listing = subprocess.check_output(["ps", "-ww", "-o", "pid,args", "--ppid", str(driver)])
    found = re.findall(r"(\d+) .*--worker-url (\S+)", listing.decode())
    return {worker: int(process) for process, worker in found}


def kill_executors(case: Case, driver: int, killed: list[float]) -> None:
    began, workers = time.time(), sorted(executors_of(driver))
    for at, worker in case.kills:
        time.sleep(max(0, began + at - time.time()))
        os.kill(executors_of(driver)[workers[worker]], signal.SIGKILL)
        killed.append(time.time())


def play(case: Case, logs: str) -> list[float]:
    """Returns the times of the kills."""
    pyspark = import_module("pyspark")
    conf = {
        "spark.master": f"local-cluster[{case.executors},1,512]",
        "spark.app.name": "losses",
        "spark.executor.memory": "512m",
        "spark.executor.cores": "1",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.ui.enabled": "false",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": logs,
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
        # Pods cannot read each other's disks.
        "spark.shuffle.readHostLocalDisk": "false",
        **case.conf,
    }
    context = pyspark.SparkContext(conf=pyspark.SparkConf().setAll(conf.items()))
    while context._jsc.sc().getExecutorIds().size() < case.executors:
        time.sleep(0.1)
    # An executor's first tasks are slow. A shuffle would keep dynamic allocation from removing it.
    run_query(context, [[3] * case.executors] * (1 if case.conf else 2), caches=False)
    killed: list[float] = []
    arguments = (case, context._gateway.proc.pid, killed)
    threading.Thread(target=kill_executors, args=arguments, daemon=True).start()
    try:
        for number, stages in enumerate(case.queries):
            run_query(context, stages, case.caches_first_query and number == 0)
    except import_module("py4j.protocol").Py4JJavaError:
        pass  # The log says that the job failed.
    context.stop()
    return killed


def summary(events: list[Any], killed: list[float]) -> dict[str, Any]:
    """Times are milliseconds from the first stage's submission, after the warm-up."""
    warm = next(i for i, each in enumerate(events) if each["Event"] == "SparkListenerJobEnd")
    version, events = events[0]["Spark Version"], events[warm:]

    def named(name: str) -> list[Any]:
        return [each for each in events if each["Event"] == "SparkListener" + name]

    began = named("JobStart")[0]["Submission Time"]
    ended = named("JobEnd")[-1]
    tasks: dict[int, dict[int, int]] = {}
    for each in sorted(named("TaskEnd"), key=lambda task: int(task["Task Info"]["Launch Time"])):
        if each["Task End Reason"]["Reason"] == "Success":
            info = each["Task Info"]
            took = info["Finish Time"] - info["Launch Time"]
            tasks.setdefault(each["Stage ID"], {}).setdefault(info["Partition ID"], took)
    stages = [each["Stage Info"] for each in named("StageCompleted")]
    return {
        "version": version,
        "killed": [round(at * 1000) - began for at in killed],
        "added": [each["Timestamp"] - began for each in named("ExecutorAdded")],
        "removed": [each["Timestamp"] - began for each in named("ExecutorRemoved")],
        "ended": ended["Completion Time"] - began,
        "succeeded": ended["Job Result"]["Result"] == "JobSucceeded",
        "failedStageAttempts": sum("Failure Reason" in stage for stage in stages),
        "tasks": [list(tasks[stage].values()) for stage in sorted(tasks)],
    }


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(" ".join(cases()))
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    case = cases()[sys.argv[1]]
    with tempfile.TemporaryDirectory() as logs:
        killed = play(case, logs)
        log = next(Path(logs).glob("app-*")).read_text()
    recorded = summary([json.loads(line) for line in log.splitlines()], killed)
    print(json.dumps({"name": sys.argv[1], **asdict(case), "recorded": recorded}))


if __name__ == "__main__":
    main()
