"""Schemathesis makes requests from the API's own description, and holds the answers to it."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from catalog.models import ApiToken
from travelsite.wsgi import application


@pytest.fixture
def description(directory):
    """Requests stay inside the test's transaction, so no submitted site is ever crawled."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_every_operation_answers_as_described(description, subtests):
    headers = {
        "Authorization": f"Bearer {ApiToken(name='Test', scopes=ApiToken.Scope.values).issue()}"
    }
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    operations = [found.ok() for found in description.get_all_operations()]
    assert len(operations) > 10
    for operation in operations:
        cases = st.one_of(
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        )

        @settings(max_examples=10, suppress_health_check=HealthCheck)
        @given(cases)
        def answers(case):
            case.call_and_validate(headers=headers, checks=checks)

        with subtests.test(operation.label):
            answers()
