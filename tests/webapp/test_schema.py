"""Generated requests, sent straight to the application in this process."""

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from annotation.projects.tokens import create_token
from tests.support.radar import put_on_radar
from tests.support.routes import ids_of

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
QUICK = settings(
    max_examples=6, derandomize=True, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)


@pytest.mark.filterwarnings("ignore")
def test_every_reply_conforms_to_the_schema(study):
    known = ids_of(study) | {"project": "study"}
    put_on_radar(study, 1)
    headers = {"Authorization": f"Bearer {create_token(study.admin.user, 'test')}", "Host": "localhost"}
    schema = schemathesis.openapi.from_wsgi("/api/schema/?format=json", get_wsgi_application(), headers=headers)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 50
    failures = []
    # Reading comes first, while the study is as it was built.
    for operation in sorted(operations, key=lambda operation: operation.method != "get"):

        @QUICK
        @given(operation.as_strategy() | operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE))
        def check(case):
            case.path_parameters |= {name: known[name] for name in case.path_parameters.keys() & known.keys()}
            case.call_and_validate(headers=headers, checks=CHECKS, excluded_checks=[])

        try:
            check()
        except BaseException as failure:
            failures.append(f"{operation.label}: {failure!r} {getattr(failure, 'exceptions', '')}"[:900])
    assert not failures, "\n\n".join(failures)
