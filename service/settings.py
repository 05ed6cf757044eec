"""Every setting of the service. Each is also a `PHRASEVEC_*` variable."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, NonNegativeFloat, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

from service.cores import usable_cores

MEGABYTE = 2**20


class Limits(BaseModel):
    max_phrase_tokens: PositiveInt = 256
    max_phrase_characters: PositiveInt = 4096
    max_phrases: PositiveInt = 2048
    max_candidates: PositiveInt = 10_000
    max_request_tokens: PositiveInt = 131_072
    max_request_characters: PositiveInt = 1_000_000
    max_explain_tokens: PositiveInt = 524_288
    max_body_bytes: PositiveInt = 8 * MEGABYTE
    max_k: PositiveInt = 1000
    max_neighbors: PositiveInt = 100_000
    max_comparisons: PositiveInt = 250_000_000
    max_reply_bytes: PositiveInt = 32 * MEGABYTE
    max_bytes_in_flight: PositiveInt = 128 * MEGABYTE
    max_queued_tokens: PositiveInt = 65_536
    body_seconds: PositiveFloat = 30


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="PHRASEVEC_", hide_input_in_errors=True)

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    model: Path | None = None
    threads: PositiveInt = Field(default_factory=usable_cores)
    drain_seconds: NonNegativeFloat = 1
    stop_seconds: PositiveInt = 20
