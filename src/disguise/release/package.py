"""`snakemake release`: fill the folder that leaves the clinic."""

from collections.abc import Collection

import pandas as pd

from disguise import paths as results
from disguise.annotation.format import Interval, annotation_for
from disguise.files import sha256, write_text
from disguise.release import folder, paths
from disguise.release.approval import Standing, review
from disguise.release.intervals import intervals, write_boris, write_elan
from disguise.release.remux import remux
from disguise.release.report import report
from disguise.release.stored import exclusively
from disguise.runtime import log, progress
from disguise.tables import write_csv
from disguise.video.index import VideoIndex


def release(prepared: Collection[str], recognisers: list[str]) -> None:
    """`prepared` are the sessions whose results the workflow has brought up to date.

    Nothing of an earlier release is trusted. The manifest comes last, and marks a whole folder.
    """
    with exclusively():
        standing, void = review(rendered=True)
        for each in standing:
            if each.approval.session not in prepared:
                void[each.approval.session] = "its row of sessions.tsv cannot be used"
        for session, reason in void.items():
            log.warning("%s is left out, since its approval is void: %s.", session, reason)
        standing = [each for each in standing if each.approval.session not in void]
        folder.keep_only([])
        for summary in folder.SUMMARIES:
            summary.unlink(missing_ok=True)
        folder.refuse_strangers()
        if not standing:
            log.warning("Nothing is released. Approve a session with `disguise approve SESSION`.")
            return
        manifest = pd.DataFrame(map(_packaged, progress(standing, len(standing), "video")))
        write_text(paths.REPORT, report(standing, recognisers))
        write_csv(manifest, paths.MANIFEST)
    log.info("Videos in %s: %d", paths.FOLDER, len(manifest))


def _packaged(standing: Standing) -> dict[str, object]:
    """Write one video's files, and return its row of the manifest."""
    approval, names = standing.approval, standing.names
    index = VideoIndex.load(approval.file(results.INDEX))
    files = paths.released(names.released_video)
    has_sound = approval.sound == "keep" and index.has_audio
    mutes = annotation_for(approval.file(results.ANNOTATION), index).mutes
    silent = mutes if has_sound else [Interval(first=0, last=len(index) - 1)]
    done = pd.read_csv(approval.file(results.RENDER_TABLE))
    table = intervals(done, pd.read_parquet(approval.file(results.FACES)), silent, index)
    write_elan(table, files["elan"])
    write_boris(table, files["boris"])
    remux(approval.file(results.VIDEO), index, files["video"], has_sound)
    return {
        "video": files["video"].name,
        "subject": names.released_subject,
        "visit": names.released_visit,
        "method": approval.method,
        "sound": "kept" if has_sound else "none",
        "frames": len(index),
        "seconds": round(len(index) / index.rate, 3),
        **{f"{kind}_sha256": sha256(file) for kind, file in files.items()},
    }
