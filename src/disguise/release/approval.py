"""A person's approval of one video, and whether it still holds."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from disguise import paths as results
from disguise.annotation.findings import Audit
from disguise.annotation.format import Annotation, content_digest, read_annotation
from disguise.errors import DisguiseError
from disguise.files import fingerprint, sha256
from disguise.release import paths
from disguise.release.key import Key, Names
from disguise.release.stored import Stored
from disguise.release.withdrawals import Withdrawals
from disguise.settings.section import MethodName
from disguise.sheet import Session, read_sheet

Sound = Literal["remove", "keep"]
UNAUDITED = "its video has not been audited as it is now"


class Approval(Stored):
    session: str
    subject: str
    visit: str
    method: MethodName
    sound: Sound
    by: str = Field(min_length=1)
    at: datetime
    video_sha256: str
    annotation_sha256: str

    def file(self, pattern: str) -> Path:
        return Path(pattern.format(session=self.session, method=self.method))


@dataclass(frozen=True)
class Standing:
    approval: Approval
    names: Names


def annotation_sha256(annotation: Annotation) -> str:
    """Covers all but the stopwatch, which runs even while a person only looks."""
    content = annotation.model_dump_json(exclude={"seconds_spent"}, exclude_defaults=True)
    return hashlib.sha256(content.encode()).hexdigest()


def current_annotation(session: Session) -> Annotation | None:
    path = Path(results.ANNOTATION.format(session=session.name))
    return read_annotation(path, fingerprint(session.video))


def audit_objection(approval: Approval, annotation: Annotation) -> str | None:
    try:
        audit = Audit.load(approval.file(results.AUDIT))
    except FileNotFoundError, ValidationError:
        return UNAUDITED
    if audit.video_sha256 != approval.video_sha256 or audit.annotation != content_digest(
        annotation
    ):
        return UNAUDITED
    if found := audit.open_findings(annotation):
        worst = f"{found[0].kind}, frames {found[0].first} to {found[0].last}"
        return f"the audit has open suspected leaks: {len(found)} (the worst: {worst})"
    return None


def review(rendered: bool) -> tuple[list[Standing], dict[str, str]]:
    """The approvals that hold, and why each other session's does not.

    Without `rendered`, videos and audits are not looked at: the workflow may yet make them.
    """
    files = sorted(paths.APPROVALS.glob("[!.]*.json"))
    rows = {session.name: session for session in read_sheet(Path("sessions.tsv"))[0]}
    key, withdrawals = Key.open(), Withdrawals.open()
    standing, void = [], {}
    for file in files:
        try:
            approval, row = Approval.load(file), rows.get(file.stem)
            if row is None or withdrawals.of(row.subject):
                raise DisguiseError("it is no longer in the study")
            _check(approval, row, rendered)
            if (names := key.of(row)) is None:
                raise DisguiseError(f"{paths.KEY} has no names for it")
        except (DisguiseError, OSError) as error:
            void[file.stem] = str(error).rstrip(".")
        else:
            standing.append(Standing(approval, names))
    # In the order of the random names, so that neither rows nor file times follow the sheet's.
    return sorted(standing, key=lambda each: each.names.released_video), void


def _check(approval: Approval, row: Session, rendered: bool) -> None:
    if (approval.session, approval.subject, approval.visit) != (row.name, row.subject, row.visit):
        raise DisguiseError("its subject or visit in sessions.tsv has changed")
    annotation = current_annotation(row)
    if annotation is None or annotation_sha256(annotation) != approval.annotation_sha256:
        raise DisguiseError("its annotation has changed")
    if rendered:
        if sha256(approval.file(results.VIDEO)) != approval.video_sha256:
            raise DisguiseError("its video has changed")
        if objection := audit_objection(approval, annotation):
            raise DisguiseError(objection)
