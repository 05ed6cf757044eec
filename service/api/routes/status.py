"""What operators and clients ask about the service itself."""

from typing import Literal

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from service.api.call import ThisCall
from service.api.errors import ApiError
from service.settings import Limits

router = APIRouter()


class Status(BaseModel):
    status: Literal["ok"] = "ok"


class Info(BaseModel):
    version: str
    model: str
    name: str
    fingerprint: str
    dim: int
    composers: list[str]
    default_composer: str
    splits_text: bool
    vocabulary_size: int
    lexicon_size: int
    tags: list[str]
    relations: list[str]
    limits: Limits


@router.head("/health", include_in_schema=False)
@router.get("/health")
async def health() -> Status:
    """200 while the process is alive."""
    return Status()


@router.head("/ready", include_in_schema=False)
@router.get("/ready")
async def ready(call: ThisCall) -> Status:
    """200 from when the model is loaded until the service is told to stop."""
    if call.state.stopping:
        raise ApiError(503, "stopping", "the service is stopping; use another replica")
    return Status()


@router.get(
    "/metrics",
    response_class=Response,
    responses={200: {"content": {"text/plain": {"example": "phrasevec_words_total 4.0"}}}},
)
async def metrics(call: ThisCall) -> Response:
    """Prometheus metrics."""
    return Response(generate_latest(call.state.metrics.registry), media_type=CONTENT_TYPE_LATEST)


@router.get("/info")
async def info(call: ThisCall) -> Info:
    """The model, its labels, and the limits in force."""
    embedder = call.embedder
    return Info(
        version=call.request.app.version,
        model=embedder.model_id,
        name=embedder.description.name,
        fingerprint=embedder.fingerprint,
        dim=embedder.dim,
        composers=list(embedder.composers),
        default_composer=embedder.description.default_composer,
        splits_text=embedder.description.splits_text,
        vocabulary_size=len(embedder.vocabulary.words),
        lexicon_size=len(embedder.lexicon),
        tags=embedder.tags.names,
        relations=embedder.relations.names,
        limits=Limits(**call.limits.model_dump(include=set(Limits.model_fields))),
    )
