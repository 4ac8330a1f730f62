"""Who has withdrawn, and the files that must no longer be used."""

import unicodedata
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Self

from disguise.annotation.format import Part
from disguise.files import fingerprint
from disguise.release import paths
from disguise.release.stored import Stored
from disguise.video.stills import media_files


def same_name(one: str, other: str) -> bool:
    """A withdrawal must hold however its subject's name is typed."""
    return len({unicodedata.normalize("NFC", name).casefold() for name in (one, other)}) == 1


def file_sizes(sources: Iterable[Path | None]) -> dict[str, int]:
    return {fingerprint(file): file.stat().st_size for s in sources for file in _files(s)}


def _files(source: Path | None) -> list[Path]:
    return [file for file in media_files(source) if file.is_file()] if source else []


class Withdrawal(Part):
    subject: str
    at: datetime
    sessions: list[str]
    files: dict[str, int]  # the size of each of their videos and photos, by its fingerprint
    released_videos: list[str]  # of which copies may have left

    def file_in(self, source: Path | None) -> Path | None:
        """One of this person's files in a video, image or folder, whatever its name is now."""
        sizes = set(self.files.values())
        likely = (file for file in _files(source) if file.stat().st_size in sizes)
        return next((file for file in likely if fingerprint(file) in self.files), None)


class Withdrawals(Stored):
    people: list[Withdrawal]

    @classmethod
    def open(cls) -> Self:
        return cls.load(paths.WITHDRAWALS) if paths.WITHDRAWALS.exists() else cls(people=[])

    def of(self, subject: str) -> Withdrawal | None:
        return next((each for each in self.people if same_name(each.subject, subject)), None)

    def including(self, withdrawal: Withdrawal) -> Withdrawals:
        others = [each for each in self.people if not same_name(each.subject, withdrawal.subject)]
        return Withdrawals(people=[*others, withdrawal])

    def objection(self, source: Path | None) -> str | None:
        for person in self.people:
            if file := person.file_in(source):
                return f"{file} shows {person.subject}, who has withdrawn. Stop using that file."
        return None
