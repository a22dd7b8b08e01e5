"""Every setting comes from the environment or a .env file; docs/settings.md lists them."""

from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from crowd.home import secret_key

env = environ.Env()
environ.Env.read_env(env.str("CROWD_ENV_FILE", ".env"), encoding="utf-8-sig")


def number(name: str, default: int) -> int:
    value = env.str(name, "") or str(default)
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {value!r}.")
    return int(value)


# A wheel carries templates/ and fixtures/ inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent
BASE_DIR = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
FIXTURES = BASE_DIR / "fixtures"
CROWD_HOME = Path(env.str("CROWD_HOME", "") or platformdirs.user_data_dir("pivotcrowd"))
CROWD_HOME = CROWD_HOME.expanduser().resolve()
_stored_key = secret_key(CROWD_HOME)
SECRET_KEY_IS_SET = bool(env.str("CROWD_SECRET_KEY", ""))
SECRET_KEY = env.str("CROWD_SECRET_KEY", "") or _stored_key
DEBUG = False

# Where workers reach us
PUBLIC_URL_IS_SET = bool(env.str("CROWD_PUBLIC_URL", ""))
PUBLIC_URL = (env.str("CROWD_PUBLIC_URL", "") or "http://127.0.0.1:8000").rstrip("/")
_public = urlsplit(PUBLIC_URL)
if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
    raise ImproperlyConfigured(
        f"CROWD_PUBLIC_URL must look like https://example.org, with no path, not {PUBLIC_URL!r}."
    )
PUBLIC_HOST = f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname
ALLOWED_HOSTS = [PUBLIC_HOST, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
PROXIES = number("CROWD_PROXIES", 0) if env.str("CROWD_PROXIES", "") else None
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 24 * 3600
# HSTS must spare a lab's other hosts, and crowd.proxies does the redirect to https.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"]
IDLE_SECONDS = max(1, number("CROWD_IDLE_SECONDS", 180))

KINDS = {
    "describe": "annotations.kinds.describe.Describe",
    "translate": "annotations.kinds.translate.Translate",
    "rewrite": "annotations.kinds.rewrite.Rewrite",
    "transcribe": "annotations.kinds.transcribe.Transcribe",
    "rate": "annotations.kinds.rate.Rate",
    "compare": "annotations.kinds.compare.Compare",
    "grade": "annotations.kinds.grade.Grade",
}
DEFAULT_KIND = "describe"

# Recruiting
RECRUITERS = {
    "link": "annotations.recruiters.link.Link",
    "prolific": "annotations.recruiters.prolific.recruiter.Prolific",
    "mturk": "mturk.recruiter.MTurk",
}
DEFAULT_RECRUITER = env.str("CROWD_RECRUITER", "") or "link"
NEW_WORKERS_PER_HOUR = number("CROWD_NEW_WORKERS_PER_HOUR", 500)
TASKS_PER_ADDRESS = number("CROWD_TASKS_PER_ADDRESS", 100)
MTURK_ENDPOINT_URL = env.str("MTURK_ENDPOINT_URL", "")
PROLIFIC_API_URL = env.str("PROLIFIC_API_URL", "") or "https://api.prolific.com/api/v1"
PROLIFIC_TOKEN = env.str("PROLIFIC_TOKEN", "")
PROLIFIC_PROJECT = env.str("PROLIFIC_PROJECT", "")

PAIRING_MODEL = env.str("CROWD_PAIRING_MODEL", "") or "sentence-transformers/LaBSE"

# Background work
CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "")
SCHEDULE = {
    "annotations.actions.sync.sync": max(1, number("CROWD_SYNC_SECONDS", 30)),
    "annotations.actions.jobs.run_queued": 1,
    "annotations.actions.jobs.run_training": 2,
    "annotations.actions.readings.run_queued": 0.5,
}
ALLOW_PRIVATE_DOWNLOADS = env.bool("CROWD_ALLOW_PRIVATE_DOWNLOADS", False)

if _database := env.str("DATABASE_URL", ""):
    if urlsplit(_database).scheme not in ("postgres", "postgresql"):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://. Unset it for SQLite.")
    DATABASES = {"default": env.db_url_config(_database, engine="crowd.postgresql")}
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
else:
    DATABASES = {
        "default": {
            # Windows has no fcntl. There SQLite's own waiting, which is slower, orders writers.
            "ENGINE": "crowd.sqlite" if find_spec("fcntl") else "django.db.backends.sqlite3",
            "NAME": CROWD_HOME / "crowd.sqlite3",
            "OPTIONS": {
                # Writers queue at BEGIN instead of failing when they upgrade a read lock.
                "transaction_mode": "IMMEDIATE",
                "timeout": 120,
                # FULL keeps an acknowledged answer through a power cut.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }
DATABASES["default"]["CONN_MAX_AGE"] = None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "annotations",
    "mturk",
    "unfold.apps.BasicAppConfig",
    "axes",
    "drf_spectacular_sidecar",  # the API docs' script and styles
    "django.contrib.admin.apps.SimpleAdminConfig",  # no autodiscovery, so commands start quickly
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "crowd.operations.health_check",
    "crowd.operations.request_log",
    "crowd.proxies.middleware",
    "django.middleware.security.SecurityMiddleware",
    "crowd.middleware.CompressText",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "crowd.middleware.content_security_policy",
    "crowd.operations.fresh_own_files",
    "crowd.middleware.worker_routes",
    "crowd.api_routing.middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "crowd.urls"
WSGI_APPLICATION = "crowd.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["annotations.templatetags.text"],
        },
    }
]

# Researchers' accounts
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "admin:login"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_CLIENT_IP_CALLABLE = "annotations.views.addresses.client_ip"
AXES_LOCKOUT_CALLABLE = "annotations.admin.installation.signing_in.locked_out"
AXES_DISABLE_ACCESS_LOG = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["annotations.api.access.Bearer"],
    "DEFAULT_PERMISSION_CLASSES": ["annotations.api.access.HasRole"],
    "DEFAULT_PARSER_CLASSES": ["annotations.api.protocol.Json"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "annotations.api.protocol.AnyAccept",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "annotations.api.schema.Schema",
    "EXCEPTION_HANDLER": "annotations.api.protocol.failure",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "PivotCrowd API",
    "DESCRIPTION": "Get a token from `crowd api_token`, or in the browser, then press Authorize.",
    "VERSION": "1",
    "SERVE_URLCONF": "crowd.api_urls",
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/",
    "COMPONENT_SPLIT_REQUEST": True,
    "SORT_OPERATIONS": False,
    "POSTPROCESSING_HOOKS": [],
}

LARGEST_UPLOAD = 2 * 2**30
DATA_UPLOAD_MAX_NUMBER_FILES = 500  # each is an open file while the request lasts
FILE_UPLOAD_HANDLERS = [
    "annotations.views.uploads.Gate",
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "django.core.files.uploadhandler.TemporaryFileUploadHandler",
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "templates" / "static"]
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step
WHITENOISE_MAX_AGE = 3600
MEDIA_URL = "/media/"
MEDIA_ROOT = CROWD_HOME / "media"

# With a bucket, machines share no disk, and CROWD_HOME holds only what can be made again.
S3_BUCKET = env.str("CROWD_S3_BUCKET", "")
if S3_BUCKET:
    if not (_database and SECRET_KEY_IS_SET):
        raise ImproperlyConfigured(
            "With CROWD_S3_BUCKET, give every machine the same DATABASE_URL and CROWD_SECRET_KEY."
        )
    if not find_spec("storages"):
        raise ImproperlyConfigured("CROWD_S3_BUCKET needs: pip install django-storages")
    _bucket = {
        "bucket_name": S3_BUCKET,
        "endpoint_url": env.str("CROWD_S3_ENDPOINT_URL", "") or None,
        "region_name": env.str("CROWD_S3_REGION", "") or None,
    }
    if env.str("CROWD_S3_ACCESS_KEY", ""):  # the AWS_ ones may be for MTurk
        _bucket["access_key"] = env.str("CROWD_S3_ACCESS_KEY")
        _bucket["secret_key"] = env.str("CROWD_S3_SECRET_KEY")
        _bucket["security_token"] = _bucket["session_profile"] = None
    STORAGES = {
        "default": {"BACKEND": "crowd.s3.Bucket", "OPTIONS": _bucket},
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }

LANGUAGE_CODE = "en"
LOCALE_PATHS = [CROWD_HOME / "cache" / "locale"]
TIME_ZONE = "UTC"

LOG_FORMAT = env.str("CROWD_LOG_FORMAT", "") or "text"
if LOG_FORMAT not in ("text", "json"):
    raise ImproperlyConfigured(f"CROWD_LOG_FORMAT must be text or json, not {LOG_FORMAT!r}.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text": {"()": "crowd.logs.Text"}, "json": {"()": "crowd.logs.Json"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        "crowd.requests": {"level": "INFO" if env.bool("CROWD_LOG_REQUESTS", False) else "ERROR"},
    },
}
