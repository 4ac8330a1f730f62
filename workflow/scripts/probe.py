from pathlib import Path

from disguise.video.probe import quick_probe


def main(video: Path, output: Path) -> None:
    quick_probe(video).save(output)
