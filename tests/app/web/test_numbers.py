"""Numbers as the page writes them."""

import pytest


@pytest.mark.parametrize(
    ("function", "texts"),
    [
        ("significant", {1234: "1,234", 12.345: "12.3", 0.00012: "1.2e-4", 0: "0"}),
        ("bases", {1: "1 bp", 999_400: "999 kb", 999_999: "1 Mb"}),
        ("signed", {-0.004: "0.00", 0.5: "+0.50"}),
    ],
)
def test_rounding(page, function, texts):
    page.goto("/")
    script = "async ([name, numbers]) => numbers.map((await import('/static/common/format.js'))[name])"
    assert page.evaluate(script, [function, list(texts)]) == list(texts.values())
