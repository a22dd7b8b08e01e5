"""Label Studio's import and export API, called without a socket."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import django
from stopwatch import stopwatch

sys.path.insert(0, str(Path(find_spec("label_studio").origin).parent))
os.environ["DJANGO_SETTINGS_MODULE"] = "core.settings.label_studio"
django.setup()

from django.core.management import call_command  # noqa: E402
from django.db import connection  # noqa: E402
from organizations.models import Organization  # noqa: E402
from rest_framework.test import APIClient  # noqa: E402
from tasks.models import Annotation, Task  # noqa: E402
from users.models import User  # noqa: E402

PAGE = '<View><Image name="gif" value="$gif"/><TextArea name="text" toName="gif"/></View>'


def client() -> APIClient:
    signed_in = APIClient()
    signed_in.force_authenticate(User.objects.get())
    signed_in.get("/api/projects/")  # loads the views, as a running server has
    return signed_in


def load(catalogue: str) -> None:
    call_command("migrate", verbosity=0)
    user = User.objects.create_user(email="owner@example.org", password=None)
    user.active_organization = Organization.create_organization(created_by=user, title="bench")
    user.save()
    api = client()
    api.post("/api/projects/", {"title": "bench", "label_config": PAGE}, format="json")
    with stopwatch(), Path(catalogue).open("rb") as file:
        reply = api.post("/api/projects/1/import", {"file": file})
    assert reply.status_code == 201, reply.content


def fill(text: str) -> None:
    result = [
        {"from_name": "text", "to_name": "gif", "type": "textarea", "value": {"text": [text]}}
    ]
    done = {"project_id": 1, "completed_by": User.objects.get(), "result": result}
    answers = [Annotation(task=task, **done) for task in Task.objects.all()]
    Annotation.objects.bulk_create(answers, batch_size=1000)
    Task.objects.update(is_labeled=True, total_annotations=1)
    connection.cursor().execute("ANALYZE")


def export() -> None:
    api = client()
    with stopwatch():
        Path("export.csv").write_bytes(api.get("/api/projects/1/export?exportType=CSV").getvalue())


globals()[sys.argv[1]](*sys.argv[2:])
