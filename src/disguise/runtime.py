"""What a running stage needs from its surroundings: a thread budget and a progress report."""

import logging
import os
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta

REPORT_SECONDS = 10
log = logging.getLogger("disguise")


def threads() -> int:
    """Snakemake passes a job's thread count in OMP_NUM_THREADS."""
    return int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)


def progress[Item](items: Iterable[Item], total: int | None, unit: str = "frame") -> Iterator[Item]:
    """Report progress and time left as whole lines, which suit logs and parallel jobs."""
    started = reported = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        now = time.monotonic()
        if now - reported >= REPORT_SECONDS:
            reported = now
            rate = done / (now - started)
            line = f"{done} {unit}s, {rate:.1f} a second"
            if total and done <= total:
                line += f", {done / total:.0%}, {timedelta(seconds=(total - done) // rate)} left"
            log.info(line)
