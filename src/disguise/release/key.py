"""The private key to the release's random names."""

import secrets
from typing import Annotated, Self

from pydantic import Field

from disguise.annotation.format import Part
from disguise.release import paths
from disguise.release.stored import Stored
from disguise.sheet import Session

NAME_BYTES = 5
RANDOM = f"[0-9a-f]{{{2 * NAME_BYTES}}}"


class Names(Part):
    """A row of the sheet, and what the release calls it."""

    session: str
    subject: str
    visit: str
    released_video: Annotated[str, Field(pattern=f"^video-{RANDOM}$")]
    released_subject: Annotated[str, Field(pattern=f"^subject-{RANDOM}$")]
    released_visit: Annotated[str, Field(pattern=f"^visit-{RANDOM}$")]


class Key(Stored):
    """A row that was changed gets a new entry, since copies under the old names may exist."""

    names: list[Names]

    @classmethod
    def open(cls) -> Self:
        return cls.load(paths.KEY) if paths.KEY.exists() else cls(names=[])

    def of(self, session: Session) -> Names | None:
        return next((n for n in self._of_visit(session) if n.session == session.name), None)

    def including(self, session: Session) -> Key:
        if self.of(session):
            return self
        subject = [n.released_subject for n in self.names if n.subject == session.subject]
        visit = [n.released_visit for n in self._of_visit(session)]
        drawn = Names(
            session=session.name,
            subject=session.subject,
            visit=session.visit,
            released_video=_drawn("video"),
            released_subject=subject[0] if subject else _drawn("subject"),
            released_visit=visit[0] if visit else _drawn("visit"),
        )
        return Key(names=[*self.names, drawn])

    def _of_visit(self, session: Session) -> list[Names]:
        return [n for n in self.names if (n.subject, n.visit) == (session.subject, session.visit)]


def _drawn(kind: str) -> str:
    return f"{kind}-{secrets.token_hex(NAME_BYTES)}"
