from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation.learning.versions import KEPT_AUTOMATIC, discard_old_files


def test_only_old_automatic_versions_lose_their_files_and_can_then_not_serve(study):
    names = [default_storage.save("models/test.zip", ContentFile(b"weights")) for _ in range(KEPT_AUTOMATIC + 3)]
    for number, name in enumerate(names, 1):
        facts = {"automatic": number != 1, "active": number == 2}
        study.project.versions.create(number=number, seed=0, archive=name, data={}, scores={}, **facts)
    discard_old_files(study.project)
    assert [name for name in names if not default_storage.exists(name)] == [names[2]]
    study.admin.api("POST", "models/3/promote/", status=409)
    study.admin.api("POST", "models/4/promote/", status=204)
    study.admin.api("POST", "models/5/promote/", status=204)
    assert {version.number for version in study.project.versions.filter(automatic=False)} == {1, 4, 5}
