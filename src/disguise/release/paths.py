"""Where the release's files are. What people decided is outside `results/`."""

from pathlib import Path

APPROVALS = Path("annotations/release/approvals")
KEY = Path("annotations/release/key.json")
WITHDRAWALS = Path("annotations/release/withdrawals.json")

VISIBLE = "results/private/sessions/{session}/visible.png"
NON_FACES = "results/private/sessions/{session}/non_faces.png"

FOLDER = Path("results/release")
MANIFEST = FOLDER / "manifest.csv"
REPORT = FOLDER / "report.html"
SUFFIXES = {"video": ".mp4", "elan": ".elan.txt", "boris": ".boris.xlsx"}


def approval(session: str) -> Path:
    return APPROVALS / f"{session}.json"


def released(name: str) -> dict[str, Path]:
    return {kind: FOLDER / f"{name}{suffix}" for kind, suffix in SUFFIXES.items()}
