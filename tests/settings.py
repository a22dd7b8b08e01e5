"""The real settings, in a home of their own and with no way to reach a real marketplace."""

import atexit
import os
import shutil
import tempfile

from crowd.cli import forget_settings

_database = os.environ.get("TEST_DATABASE_URL", "")
_home = tempfile.mkdtemp(prefix="pivotcrowd-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
forget_settings(home=_home)
os.environ.update(
    DATABASE_URL=_database,
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing-secret",
    AWS_EC2_METADATA_DISABLED="true",
    MTURK_ENDPOINT_URL="http://127.0.0.1:1",
    PROLIFIC_API_URL="http://127.0.0.1:1/api/v1",
)

from crowd.settings import *  # noqa: E402, F403
from crowd.settings import DATABASES  # noqa: E402

if not _database:
    # A file, at the usual place, so that threads and child processes share it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
