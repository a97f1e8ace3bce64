"""A truncated list of p-values is refused on the page until the number of tests is given."""

import numpy as np
import polars as pl
from playwright.sync_api import expect

from tests.app.web.examples import as_file, button, choose_files, figure


def test_the_number_of_tests_is_asked_for(page):
    page.refusals.append(422)
    page.goto("/")
    choose_files(page, as_file(pl.DataFrame({"pvalue": np.linspace(1e-4, 0.05, 500)})))
    button(page, "Run").click()
    expect(page.get_by_role("alert").filter(has_text="looks truncated")).to_be_visible()

    n_tests = page.get_by_label("N tests")
    n_tests.fill("9000")
    button(page, "Run").click()
    expect(figure(page, "Tests")).to_have_text("9,000")
