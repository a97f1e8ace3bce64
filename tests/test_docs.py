"""The manual stays in step with the product."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

from segfold.app.analyses.registry import ANALYSES
from segfold.core.segmentation import results

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_option_and_segmentation_field_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    parts = (results.Segmentation, results.Segment, results.Breakpoint, results.Quality, results.ChromosomeFit)
    names = {name for analysis in ANALYSES.values() for name in analysis.options.model_fields}
    names |= {field.name for part in parts for field in fields(part)}
    assert not [name for name in names if f"`{name}`" not in manual]


def test_the_segmentation_example_runs(capsys):
    [example] = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/results.md").read_text(), re.S)
    exec(example)
    assert "gain" in capsys.readouterr().out
