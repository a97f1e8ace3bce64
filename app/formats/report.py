"""The account of how an input was read, which every result carries."""

from pydantic import BaseModel, ConfigDict


class Document(BaseModel):
    """A part of a result. Its schema is built on first use, which keeps the command line quick to start."""

    model_config = ConfigDict(defer_build=True)


class InputReport(Document):
    filename: str | None
    sha256: str
    format: str
    n_rows: int
    columns: dict[str, str]
    samples: list[str] = []
    scale: str | None = None
    genome: str | None = None
    dropped: dict[str, int] = {}
    notes: list[str] = []
