from collections import Counter
from pathlib import Path

import pandas as pd

from disguise.annotation.findings import Audit
from disguise.errors import DisguiseError
from disguise.files import fingerprint, sha256
from disguise.parts import WHOLE, frames_of
from disguise.release.audit import evidence, findings
from disguise.release.audit_checks import Pace
from disguise.runtime import log
from disguise.settings import Detection
from disguise.tables import write_parquet
from disguise.video.decode import Video
from disguise.video.output import open_output


def main(
    video: Path,
    index: Path,
    faces: Path,
    rendered: Path,
    method: str,
    detection: Detection,
    same_person: float,
    part: str,
    parts: list[Path],
    output: Path,
    non_faces: Path | None = None,
) -> None:
    source, plan = Video.open(video, index), pd.read_parquet(faces)
    origin = {"video": fingerprint(rendered), "annotation": plan.attrs["annotation"]}
    if non_faces:
        plan = pd.concat([plan, pd.read_parquet(non_faces)])
        plan = plan.sort_values("frame", kind="stable", ignore_index=True)
    checksum = sha256(rendered) if part == WHOLE else ""
    if parts:
        tables = [pd.read_parquet(table) for table in parts]
        if any(table.attrs != origin for table in tables):
            raise DisguiseError(f"The parts in {parts[0].parent} are stale. Delete them.")
        seen = pd.concat(tables)
    else:
        frames = frames_of(part, len(source.index), Pace.of(source.index).block)
        seen = evidence(source, open_output(rendered, source.index), plan, detection, frames)
    if part != WHOLE:
        seen.attrs = origin
        write_parquet(seen, output)
        return
    if found := findings(seen, plan, source.index, same_person):
        counts = dict(Counter(finding.kind for finding in found))
        log.warning("Suspected leaks: %s. Step through them with `disguise annotate`.", counts)
    Audit(
        method=method, video_sha256=checksum, annotation=origin["annotation"], findings=found
    ).save(output)
