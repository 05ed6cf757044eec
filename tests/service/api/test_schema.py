"""schemathesis: whatever it makes of the published schema, there is no 5xx and no reply outside the schema."""

import os
from collections import defaultdict

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.servers import SMALL_MODEL, running

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = int(os.environ.get("SCHEMA_EXAMPLES", "12"))


def test_no_request_breaks_the_service_or_its_schema():
    statuses = defaultdict(set)

    def send(case):
        # Generated names would only ever find a 404.
        server.client.put("/collections/jobs")
        server.client.post("/collections/jobs/items", json={"items": [{"text": "cook", "metadata": {"": 0}}]})
        if case.method != "PUT" and "name" in (case.path_parameters or {}):
            case.path_parameters["name"] = "jobs"
        if isinstance(case.body, dict) and isinstance(case.body.get("collection"), str):
            case.body["collection"] = "jobs"
        statuses[case.operation.label].add(case.call_and_validate(checks=CHECKS).status_code)

    with running(max_collections=100_000, model=SMALL_MODEL) as server:
        schema = schemathesis.openapi.from_url(f"{server.url}/openapi.json")
        operations = [result.ok() for result in schema.get_all_operations()]
        quick = settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        for operation in operations:
            strategies = [operation.as_strategy(), *operation.get_strategies_from_examples()]
            if operation.body or operation.query:
                strategies.append(operation.as_strategy(generation_mode=GenerationMode.NEGATIVE))
            for strategy in strategies:
                quick(given(strategy)(lambda case: send(case)))()

    assert [label for label, seen in statuses.items() if min(seen) >= 300] == []
    assert len(statuses) == len(operations)
