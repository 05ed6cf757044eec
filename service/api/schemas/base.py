"""What all requests have in common, and the shape of an error."""

from typing import Annotated, Any, ClassVar, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

from phrasevec.errors import excerpt

NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"  # of a collection

ComposerName: TypeAlias = Annotated[
    str | None, Field(description="One of those in /info. Leave it out for the default.")
]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    # For each list, the setting that limits its length. It is checked before the items are.
    list_limits: ClassVar[dict[str, str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _stop_at_an_unknown_field(cls, data: Any) -> Any:
        """pydantic would describe each of a million."""
        known = cls.__pydantic_fields__
        if isinstance(data, dict) and cls.model_config["extra"] == "forbid" and not data.keys() <= known.keys():
            unknown = next(key for key in data if key not in known)
            raise ValueError(f"unknown field {excerpt(unknown)}; the fields are {', '.join(known)}")
        return data


def example(**body: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [body]})


class ErrorDetail(BaseModel):
    message: str
    type: str
    param: str | None
    code: str


class ErrorReply(BaseModel):
    error: ErrorDetail
