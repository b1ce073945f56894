"""Every setting, read from the environment. docs/configuration.md describes the variables."""

import functools
import importlib.util
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured
from django.utils.csp import CSP
from django.utils.functional import lazy

from birdsnap import environment as env
from birdsnap import home

django_stubs_ext.monkeypatch()  # Lets annotations such as ModelAdmin[Species] run.


@env.parsing_url("REDIS_URL")
def _with_next_database(redis_url: str) -> str:
    """The same server's next database, so that clearing the cache cannot empty the queue."""
    address, _, query = redis_url.partition("?")
    options = dict(parse_qsl(query))
    in_path = "" if address.startswith("unix:") else urlsplit(address).path.strip("/")
    database = int(options.get("db") or in_path or 0)
    return f"{address}?{urlencode(options | {'db': database + 1})}"


# Folders

PACKAGE_DIR = Path(__file__).resolve().parent
STARTER_DIR = PACKAGE_DIR / "starter"
# A wheel carries templates/ and static/ inside the package; a checkout keeps them beside it.
ASSETS_DIR = PACKAGE_DIR / "assets" if (PACKAGE_DIR / "assets").is_dir() else PACKAGE_DIR.parent

BIRDSNAP_HOME = env.folder("BIRDSNAP_HOME", home.default_home())
BIRDSNAP_CACHE = env.folder("BIRDSNAP_CACHE", home.default_cache())
MODEL_CACHE_DIR = BIRDSNAP_CACHE / "models"
CONDA_CHANNEL = env.text("BIRDSNAP_CONDA_CHANNEL", "conda-forge")

# Security

DEBUG = env.flag("BIRDSNAP_DEBUG")
# Lazy, so that a command which signs nothing writes nothing.
SECRET_KEY = env.text("BIRDSNAP_SECRET_KEY") or lazy(functools.cache(home.stored_secret_key), str)(
    BIRDSNAP_HOME
)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.host_names("BIRDSNAP_HOSTS")]

BEHIND_TLS = env.flag("BIRDSNAP_TLS")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS
if BEHIND_TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:", "blob:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{validator}"}
    for validator in (
        "UserAttributeSimilarityValidator",
        "MinimumLengthValidator",
        "CommonPasswordValidator",
        "NumericPasswordValidator",
    )
]

# Django

INSTALLED_APPS = [
    "birdsnap",
    "recognition",
    "fieldmarks",
    "sightings",
    "species",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "birdsnap.middleware.CompressText",
    "django.middleware.http.ConditionalGetMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "birdsnap.middleware.AnswerOutages",
]

ROOT_URLCONF = "birdsnap.urls"
WSGI_APPLICATION = "birdsnap.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

LANGUAGE_CODE = "en-us"
USE_I18N = False
TIME_ZONE = env.time_zone("BIRDSNAP_TIME_ZONE")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["bucket"]}
    },
    "root": {
        "handlers": ["stderr"],
        "level": env.choice("BIRDSNAP_LOG_LEVEL", ["warning", "info", "debug", "error"]).upper(),
    },
    "loggers": {
        "django": {"handlers": [], "level": "NOTSET"},
        "django.request": {"level": "ERROR", "filters": ["unless_deliberate"]},
        "gunicorn.http.wsgi": {"level": "ERROR"},  # It warns of every HEAD request to Django.
    },
    "filters": {
        "bucket": {"()": "species.buckets.ShortenBucketFailures"},
        # A 503 is our own answer, from the health check or a full queue.
        "unless_deliberate": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: getattr(record, "status_code", None) != 503,
        },
    },
}

# Postgres and Redis. Without a URL, each is the embedded server, on a socket in the home.

_sockets = home.socket_path_of(BIRDSNAP_HOME)

DATABASE_URL = env.url("DATABASE_URL", ["postgres", "postgresql"])
_embedded = {
    "ENGINE": "django.db.backends.postgresql",
    "HOST": str(_sockets / "postgres"),
    "PORT": "5432",
    "USER": "birdsnap",
    "NAME": "birdsnap",
}
with env.parsing_url("DATABASE_URL"):
    _database = environ.Env.db_url_config(DATABASE_URL) if DATABASE_URL else _embedded
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.url("REDIS_URL", ["redis", "rediss"])
_redis_socket = _sockets / "valkey" / "valkey.sock"
# For redis-py, which spells a socket's address differently from Celery.
BROKER_REDIS_URL = REDIS_URL or f"unix://{_redis_socket}"

CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": _with_next_database(BROKER_REDIS_URL),
        "OPTIONS": {"socket_timeout": 2, "socket_connect_timeout": 2},
    }
}

# Celery

CELERY_BROKER_URL = REDIS_URL or f"redis+socket://{_redis_socket}"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_connect_timeout": 2,
    # Redis delivers a task again if it is not acknowledged in this time: longer than any job.
    "visibility_timeout": 24 * 3600,
}
CELERY_BEAT_SCHEDULE = {
    task: {
        "task": task,
        "schedule": seconds,
        "last_run_at": datetime(2000, 1, 1, tzinfo=UTC),  # So it also runs as the site starts.
    }
    for task, seconds in {
        "recognition.tasks.requeue_pending": 15,
        "recognition.tasks.delete_expired": 3600,
        "birdsnap.tasks.tend_jobs": 60,
    }.items()
}
CELERY_TASK_DEFAULT_QUEUE = "identify"
CELERY_TASK_ROUTES = {"birdsnap.tasks.run_job": {"queue": "jobs"}}
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

# Files

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # Serves the files where they lie, so there is no collectstatic.

MEDIA_ROOT = BIRDSNAP_HOME / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := env.text("BIRDSNAP_S3_BUCKET"):
    if not importlib.util.find_spec("storages"):
        raise ImproperlyConfigured("BIRDSNAP_S3_BUCKET needs Birdsnap installed with its s3 extra.")
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "endpoint_url": env.url("BIRDSNAP_S3_ENDPOINT", ["https", "http"]) or None,
            "location": "birdsnap",  # A restore deletes what it does not know: keep to our own.
            "file_overwrite": False,  # As on disk.
            "max_memory_size": 16 * 2**20,
        },
    }

# The web server

WEB_PROCESSES = env.number("BIRDSNAP_WEB_PROCESSES", min(os.cpu_count() or 1, 4))
WEB_THREADS = 8

# Uploads

UPLOAD_KEEP_DAYS = env.number("BIRDSNAP_UPLOAD_KEEP_DAYS", 30)
UPLOADS_PER_MINUTE = env.number("BIRDSNAP_UPLOADS_PER_MINUTE", 300)
UPLOAD_QUEUE_LIMIT = env.number("BIRDSNAP_UPLOAD_QUEUE_LIMIT", 1000)
FILE_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20

# Curation

DATA_UPLOAD_MAX_NUMBER_FILES = 500
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
ENRICH_CONTACT = env.text("BIRDSNAP_CONTACT")
XENO_CANTO_KEY = env.text("BIRDSNAP_XENO_CANTO_KEY")

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    # X-Forwarded-For is the client's to forge unless a proxy of ours has written it.
    "NUM_PROXIES": env.number("BIRDSNAP_PROXIES", 1 if BEHIND_TLS else 0, least=0),
    "PAGE_SIZE": 100,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Birdsnap",
    "DESCRIPTION": "Identify a bird from a photo, and look up species, seasons and field marks.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {"IdentificationStatusEnum": ["pending", "done", "failed"]},
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
