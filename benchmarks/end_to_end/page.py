"""The page in real Chromium: from opening a result to its first plot, and from a gesture to the redrawn one.

Each result is opened in a new browser profile, and before the server has its probes in memory.
Times are taken in the browser, up to the frame after the one that shows the change.
"""

import argparse
import io
import statistics
import tempfile

import numpy as np
import polars as pl

from benchmarks.measure import print_table
from segfold.core.segmentation.simulation import simulate_genome
from tests.app.web.browser import drag_across, launched_chromium, shows_colour
from tests.support.processes import Lab

REPEATS = 3
# A new browser window is busy for a while, and a person pauses between gestures.
BROWSER_START_MS, PAUSE_MS = 1500, 300

_CLOCK = """
for (const type of ["pointerup", "keydown"]) addEventListener(type, (event) => (window.began = event.timeStamp), true);
const frame = () => new Promise(requestAnimationFrame);
window.timeUntil = async (isDone) => {
  const deadline = performance.now() + 20000;
  do {
    await frame();
    if (performance.now() > deadline) throw new Error("the page did not change");
  } while (!isDone() || !document.querySelector(".chart canvas") || document.querySelector(".chart[aria-busy]"));
  await frame();
  return performance.now() - (window.began ?? 0);
};
window.timing = timeUntil(() => true);
"""
_AWAIT_CHANGE = """() => {
  const state = () => [
    location.hash.match(/region=.*/),
    document.querySelector("h1")?.textContent,
    document.querySelector("[aria-sort]")?.textContent,
  ].join();
  const before = state();
  window.timing = timeUntil(() => state() !== before);
}"""


def click(name):
    return lambda page: page.get_by_role("button", name=name, exact=True).first.click()


def type_region(page):
    page.get_by_label("Region").fill("chr8:120M-130M")
    page.keyboard.press("Enter")


GESTURES = {
    "Drag across ten chromosomes": lambda page: drag_across(page, 0.2, 0.75),
    "Click chromosome 1": click("Chromosome 1"),
    "Type a region": type_region,
    "Back to the genome": click("All chromosomes"),
    "Sort the table": click("Probes"),
}
OPEN_A_SAMPLE = {"Open a sample": lambda page: page.get_by_role("table").get_by_role("link").last.click()}


def dense_array(seed):
    """With a three-probe amplification half-way through."""
    genome = simulate_genome(2_700_000, seed)
    middle = len(genome.values) // 2
    genome.values[middle : middle + 3] += 3 - genome.levels[middle]
    return genome, {"tumour": genome.values}


def shattered(seed):
    genome = simulate_genome(1_000_000, seed, noise="plain", n_events=8000)
    return genome, {"tumour": genome.values}


def cohort(seed):
    genomes = [simulate_genome(20_000, 1000 * seed + number) for number in range(500)]
    return genomes[0], {f"tumour {number}": genome.values for number, genome in enumerate(genomes)}


CASES = {"2,700,000 probes": dense_array, "Shattered, 1,000,000 probes": shattered, "500 samples of 20,000": cohort}


def segmented(server, **request):
    job = server.http.post("/v1/segmentations?wait=600", **request).raise_for_status().json()
    if job["status"] != "succeeded":
        raise RuntimeError(f"the job is {job['status']}: {job['error']}")
    return job["id"]


def time_case(server, browser, simulate, seed):
    genome, samples = simulate(seed)
    file = io.BytesIO()
    pl.DataFrame({"chromosome": genome.chromosomes, "position": genome.positions, **samples}).write_parquet(file)
    first = segmented(server, files={"file": ("simulated.parquet", file.getvalue())}, data={"scale": "log2"})
    times = {}
    for job in [first, *(segmented(server, json={"from_job": first}) for _ in range(REPEATS - 1))]:
        with browser.new_context(viewport={"width": 1440, "height": 1000}) as context:
            page = context.new_page()
            page.add_init_script(_CLOCK)
            page.wait_for_timeout(BROWSER_START_MS)
            page.goto(f"{server.url}/#/jobs/{job}")
            times.setdefault("First plot", []).append(page.evaluate("timing"))
            # Probes are evenly spaced, so the middle one is half-way across.
            if simulate is dense_array and not shows_colour(page, "amplification", 0.5):
                raise RuntimeError("the three-probe amplification cannot be seen in the whole genome")
            for name, gesture in (GESTURES | (OPEN_A_SAMPLE if len(samples) > 1 else {})).items():
                page.wait_for_timeout(PAUSE_MS)
                page.evaluate(_AWAIT_CHANGE)
                gesture(page)
                times.setdefault(name, []).append(page.evaluate("timing"))
    result = server.http.get(f"/v1/jobs/{first}/result").json()
    return sum(len(sample["segments"]) for sample in result["samples"]), times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=int(np.random.default_rng().integers(10**6)))
    parser.add_argument("--dense-only", action="store_true", help="only the 2,700,000 probes")
    arguments = parser.parse_args()
    seed = arguments.seed
    rows = []
    with tempfile.TemporaryDirectory() as folder, Lab(folder) as lab, launched_chromium() as browser:
        server = lab.serve()
        for case, simulate in list(CASES.items())[: 1 if arguments.dense_only else None]:
            n_segments, times = time_case(server, browser, simulate, seed)
            rows += [
                (case, f"{n_segments:,}", name, round(statistics.median(each)), round(max(each)))
                for name, each in times.items()
            ]
    print_table(("Result", "Segments", "Action", "Median, ms", "Slowest, ms"), rows)
    print(f"Seed {seed}. The three-probe amplification was visible at whole-genome scale each time.")


if __name__ == "__main__":
    main()
