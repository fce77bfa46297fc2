"""What compare.py and vtt.py share: their arguments, and the form of their tables and pictures."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
DPI = 90


def parse_arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="the built aerosol_sim")
    parser.add_argument("--set", action="append", default=[], dest="settings",
                        metavar="SECTION.KEY=VALUE", help="passed on to every run")
    parser.add_argument("--images", type=Path, default=IMAGES, metavar="DIR",
                        help="where the pictures go; docs/images by default")
    return parser.parse_args()


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, with an empty line after it."""
    print("|", " | ".join(header), "|")
    print("|" + "---|" * len(header))
    for row in rows:
        print("|", " | ".join(row), "|")
    print(flush=True)
