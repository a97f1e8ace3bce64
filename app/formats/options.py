"""The options that say how a file is read. Each overrides a choice that the reader otherwise makes itself."""

from pydantic import BaseModel, ConfigDict, Field


class Options(BaseModel):
    """Each field is at once an API field, a command-line flag and a control on the page."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class ProfileReadOptions(Options):
    genome: str | None = Field(None, description="Genome build, such as hg38. By default, from the file's header.")


class ValueReadOptions(Options):
    column: str | None = Field(None, description="The column that holds the values.")
