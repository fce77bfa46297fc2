"""The pages' links lead somewhere, and the code that they quote is real."""

import re
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")]


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page: Path) -> None:
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("page, language, source", [
    ("tutorial.md", "cuda", "docs/examples/classic.cu"),
    ("unified-memory.md", "c", "sim/world/step.c")])
def test_quoted_code_is_real(page: str, language: str, source: str) -> None:
    text = (REPOSITORY / "docs" / page).read_text()
    quotes = re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)
    assert quotes
    for quote in quotes:
        assert quote in (REPOSITORY / source).read_text()


def test_readme_lists_every_page() -> None:
    index = (REPOSITORY / "README.md").read_text().partition("\n## Documentation\n")[2]
    names = [page.name for page in REPOSITORY.glob("docs/*.md")]
    assert [name for name in names if f"(docs/{name})" not in index] == []
