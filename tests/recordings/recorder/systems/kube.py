"""kube-scheduler with batch Jobs."""

import time
from pathlib import Path

from ..api import Json
from ..draws import Setup, batch_job
from ..live import Live
from ..snapshot import snapshots_from


def start(live: Live, objects: list[Json], programs: Path) -> None:
    live.create_all(objects)
    live.start_controller_manager()
    live.start_kube_scheduler()
    time.sleep(8)


SETUPS = {
    "kube": Setup(start, batch_job),
    "kube-priorities": Setup(start, batch_job, priorities=True),
}
SNAPSHOTS = snapshots_from(start, quiet_s=12)
