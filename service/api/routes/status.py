"""What operators and clients ask about the service itself."""

from importlib.metadata import version

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import Response

from service.api.errors import ApiError
from service.api.requests.context import Context
from service.api.requests.encoding import json_response
from service.api.schemas.status import Info
from service.settings import Limits

_VERSION = version("phrasevec")


async def health(context: Context) -> Response:
    """200 while the process is alive."""
    return json_response({"status": "ok"})


async def ready(context: Context) -> Response:
    """200 from when the model is loaded until the service is told to stop."""
    if context.service.stopping:
        raise ApiError(503, "stopping", "the service is stopping; use another replica")
    return json_response({"status": "ok"})


async def metrics(context: Context) -> Response:
    """Prometheus metrics."""
    return Response(generate_latest(context.service.metrics.registry), media_type=CONTENT_TYPE_LATEST)


async def info(context: Context) -> Response:
    """The model, its labels, and the limits in force."""
    embedder = context.embedder
    described = Info(
        version=_VERSION,
        model=embedder.model_id,
        name=embedder.description.name,
        fingerprint=embedder.fingerprint,
        scorer=context.service.matcher.scorer.id,
        dim=embedder.dim,
        composers=list(embedder.composers),
        default_composer=embedder.description.default_composer,
        splits_text=embedder.description.splits_text,
        vocabulary_size=len(embedder.vocabulary.words),
        lexicon_size=len(embedder.lexicon),
        tags=embedder.tags.names,
        relations=embedder.relations.names,
        rules=embedder.description.rules,
        limits=Limits(**context.limits.model_dump(include=set(Limits.model_fields))),
    )
    return json_response(described.model_dump())
