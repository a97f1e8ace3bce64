"""The shape that every kind of job has, so the command line, the API and the worker treat them alike."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, BinaryIO, Generic, TypeVar

from pydantic import BaseModel

from segfold.app.models.inputs import Profile, Source, ValueTable
from segfold.app.models.options import Options
from segfold.app.models.results import Result

if TYPE_CHECKING:
    from segfold.core.monitor import Monitor

OptionsT = TypeVar("OptionsT", bound=Options)
ArraysT = TypeVar("ArraysT", bound=BaseModel)
DataT = TypeVar("DataT", Profile, ValueTable)
ResultT = TypeVar("ResultT", bound=Result)


@dataclass(frozen=True)
class Export(Generic[DataT, ResultT]):
    """One output format. `write` is given a way to load the input, since only some formats need it."""

    label: str
    suffix: str
    media_type: str
    write: Callable[[ResultT, Callable[[], DataT], BinaryIO], None]


@dataclass(frozen=True)
class Analysis(Generic[OptionsT, ArraysT, DataT, ResultT]):
    """A kind of job. Its module imports numpy, polars and the engine only inside these functions.

    `read` takes a file and perhaps a probe map, and `from_arrays` the JSON form of the same input. `check` raises
    `InputError` for whatever can be known to fail without running. `warm_up` loads the kernels that `run` uses.
    """

    kind: str
    options: type[OptionsT]
    arrays: type[ArraysT]
    result: type[ResultT]
    read: Callable[[Source, OptionsT, Source | None], DataT]
    from_arrays: Callable[[ArraysT, OptionsT], DataT]
    check: Callable[[DataT, OptionsT], None]
    run: Callable[[DataT, OptionsT, Monitor], ResultT]
    warm_up: Callable[[], None]
    exports: Mapping[str, Export[DataT, ResultT]]


def _write_json(result: Result, _load_input: object, out: BinaryIO) -> None:
    out.write(result.model_dump_json(by_alias=True).encode() + b"\n")


JSON_EXPORT: Export[Any, Any] = Export("JSON", ".json", "application/json", _write_json)
