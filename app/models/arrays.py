"""The JSON form of each input, under the names that the library uses."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt, StrictStr

# Stopping at the first bad item keeps a long list of them from making a longer list of errors.
Numbers = Annotated[list[StrictFloat | None], Field(fail_fast=True)]
Labels = Annotated[list[StrictStr | StrictInt], Field(fail_fast=True)]


class Arrays(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class ProfileArrays(Arrays):
    values: Numbers | dict[str, Numbers] = Field(
        description="Log2 ratios, with null where one is missing; for several samples, an object of lists by name."
    )
    chromosomes: Labels | None = Field(None, description="Each probe's chromosome. By default, all are on one.")
    positions: Numbers | None = Field(None, description="Each probe's 1-based position. By default, 1, 2, 3 and so on.")
    ends: Numbers | None = Field(None, description="Each probe's last base.")
    weights: Numbers | None = Field(None, description="Each probe's weight.")
    sample: str = Field("sample", min_length=1, max_length=200, description="The sample's name, if there is one list.")


class PValueArrays(Arrays):
    p_values: Numbers = Field(description="Unadjusted p-values, with null where one is missing.")
    ids: Labels | None = Field(None, description="An identifier for each p-value, kept in the table of q-values.")


class ValueArrays(Arrays):
    values: Numbers = Field(description="The observations, with null where one is missing.")
