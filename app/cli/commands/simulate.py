"""`segfold simulate`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from segfold.app.cli.files import STANDARD_STREAM, OutputFile, check_output, is_stream, open_output
from segfold.app.cli.messages import UsageError, say
from segfold.app.cli.progress import watch

Noise = Literal["realistic", "wavy", "hetero", "plain"]
# The columns of each file. The input comes under "", and each truth under the word that its name gains.
Tables = dict[str, dict[str, Any]]

_DEFAULT_SIZES = {"profile": 60_000, "p-values": 10_000, "values": 10_000}


def simulate(
    kind: Annotated[Literal["profile", "p-values", "values"], typer.Argument(help="What to simulate.")] = "profile",
    output: OutputFile = STANDARD_STREAM,
    size: Annotated[
        int | None,
        typer.Option("--size", "-n", min=1, max=100_000_000, help="Rows: by default 60,000 probes or 10,000 values."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same files.")] = 1,
    noise: Annotated[Noise, typer.Option(help="A profile's noise, from the hardest to the easiest.")] = "realistic",
    events: Annotated[int, typer.Option(min=0, max=100_000, help="A profile's gains and losses; 0 is normal.")] = 40,
    pi0: Annotated[float, typer.Option(min=0, max=1, help="The share of p-values whose null is true.")] = 0.8,
) -> None:
    """Example: segfold simulate -o example.tsv, which also writes example.truth.tsv and example.events.tsv"""
    if output.suffix.lower() not in ("", ".tsv", ".txt"):
        raise UsageError("Simulated files are tab-separated. Give a name that ends in .tsv.")
    check_output(output)

    import polars as pl

    from segfold.app.formats.writers.tsv import write_tsv

    n = size or _DEFAULT_SIZES[kind]
    simulators = {
        "profile": lambda: _profile(n, seed, noise, events),
        "p-values": lambda: _p_values(n, seed, pi0),
        "values": lambda: _values(n, seed),
    }
    tables = watch("Simulating", simulators[kind])
    paths = _paths(output, tables)
    with ExitStack() as files:
        for word, path in paths.items():
            out = files.enter_context(open_output(path))
            write_tsv(pl.DataFrame(tables[word]), out, decimals=4 if kind == "profile" else None)
    if len(paths) > 1:
        say(f"wrote {', '.join(map(str, paths.values()))}")


def _paths(output: Path, tables: Tables) -> dict[str, Path]:
    if is_stream(output):
        return {"": output}
    return {word: output.with_suffix(f".{word}.tsv") if word else output for word in tables}


def _profile(n: int, seed: int, noise: Noise, n_events: int) -> Tables:
    from segfold.core.segmentation.simulation import simulate_genome

    genome = simulate_genome(n, seed, noise=noise, n_events=n_events)
    firsts = genome.breakpoints()
    return {
        "": {"chromosome": genome.chromosomes, "position": genome.positions, "log2ratio": genome.values},
        "truth": {"chromosome": genome.chromosomes[firsts], "position": genome.positions[firsts]},
        "events": {
            name: [getattr(event, name) for event in genome.events]
            for name in ("chromosome", "start", "end", "kind", "level")
        },
    }


def _p_values(n: int, seed: int, pi0: float) -> Tables:
    import polars as pl

    from segfold.core.pi0.simulation import simulate_z_tests

    tests = simulate_z_tests(n, seed, pi0=pi0)
    names = "test" + pl.int_range(1, n + 1, eager=True).cast(pl.String)
    return {"": {"id": names, "pvalue": tests.p_values}, "truth": {"id": names, "is_null": tests.is_null}}


def _values(n: int, seed: int) -> Tables:
    from segfold.core.density.simulation import simulate_values

    sample = simulate_values(n, seed)
    return {"": {"value": sample.values}, "truth": {"value": sample.values, "density": sample.density}}
