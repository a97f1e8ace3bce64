"""ruptures' C PELT and CNVkit's haar, run by the peers' own interpreter.

    python python_segmenters.py pelt|haar PROBES.tsv OUT.seg

Prints the seconds spent between reading and writing.
"""

import sys
import time

import numpy as np
import pandas as pd
import ruptures
from cnvlib.segmentation.haar import haarSeg


def pelt(values):
    """With the BIC's penalty, 2σ² log n, and a robust σ."""
    noise = np.median(np.abs(np.diff(values))) / 0.6745 / np.sqrt(2)
    stops = ruptures.KernelCPD("linear").fit_predict(values, pen=2 * noise**2 * np.log(len(values)))
    return np.diff(stops, prepend=0)


def haar(values):
    """At the false discovery rate that `cnvkit.py segment -m haar` uses."""
    return np.diff(haarSeg(values, 0.0001)["start"], append=len(values))


def main():
    method, source, target = sys.argv[1:]
    chromosomes = pd.read_csv(source, sep="\t").groupby("chromosome", sort=False)["log2ratio"]
    profiles = {name: np.array(values) for name, values in chromosomes}
    started = time.perf_counter()
    rows = [(name, size) for name, values in profiles.items() for size in {"pelt": pelt, "haar": haar}[method](values)]
    print(time.perf_counter() - started)
    pd.DataFrame(rows, columns=["chrom", "num.mark"]).to_csv(target, sep="\t", index=False)


if __name__ == "__main__":
    main()
