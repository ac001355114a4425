import re

import pytest

from tests.support.instance import ROOT


@pytest.mark.models
def test_the_example_in_the_docs_runs(instance, monkeypatch, capsys):
    token = instance.python(
        "from annotation.commands import migrate_if_needed; migrate_if_needed()\n"
        "from annotation.projects.tokens import create_token\n"
        "print(create_token(User.objects.create(username='operator', is_superuser=True), 'docs'))"
    )
    instance.up()
    monkeypatch.setenv("FIRSTDAY_URL", instance.url)
    monkeypatch.setenv("FIRSTDAY_TOKEN", token)
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text(), re.DOTALL)), {})
    imported, types, best, verdicts = capsys.readouterr().out.splitlines()
    assert "'added': 2" in imported
    assert types.startswith("[{'type': 'VideoGame'")
    assert (best, verdicts) == ("VideoGame", "{'type': 'VideoGame'}")
