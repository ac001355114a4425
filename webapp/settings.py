"""Settings. Everything that an operator may change comes from the environment; see docs/operations.md."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ

from webapp.home import prepare_home, stored_secret_key
from webapp.storage import storage_at

env = environ.Env()
BASE_DIR = Path(__file__).resolve().parent.parent
FIXTURES_DIR = BASE_DIR / "fixtures"
HOME = prepare_home(env.str("FIRSTDAY_HOME", "") or "~/.firstday")

SECRET_KEY = env.str("FIRSTDAY_SECRET_KEY", "") or stored_secret_key(HOME)
DEBUG = env.bool("FIRSTDAY_DEBUG", False)
PUBLIC_URL = env.str("FIRSTDAY_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("FIRSTDAY_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
METRICS_TOKEN = env.str("FIRSTDAY_METRICS_TOKEN", "")

INSTALLED_APPS = [
    "webapp",
    "annotation.projects",
    "annotation.jobs",
    "annotation.corpus",
    "annotation.labeling",
    "annotation.learning",
    "annotation.reports",
    "annotation.exports",
    "annotation.discovery",
    "annotation.radar",
    "annotation.loop",
    "annotation.knowledge",
    "annotation.lookup",
    "annotation.intake",
    "annotation.sources",
    "annotation.webhooks",
    "annotation.removal",
    "annotation.backups",
    "axes",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "webapp.monitoring.requests.observe",
    "webapp.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "webapp.middleware.Outages",
    "axes.middleware.AxesMiddleware",
]
if PUBLIC_URL.startswith("https:"):
    MIDDLEWARE.insert(0, "webapp.middleware.behind_proxy")
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
ROOT_URLCONF = "webapp.urls"
FORM_RENDERER = "webapp.form_renderer.FormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "frontend" / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "annotation.jobs.presence.worker_context",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static"],
        },
    }
]

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "firstday.sqlite3"}}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    DATABASES["default"]["ENGINE"] = "webapp.sqlite"
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"] = {
        # Taking the write lock at BEGIN makes writers wait their turn instead of failing halfway.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000; PRAGMA journal_size_limit=67108864",
    }
elif not DATABASES["default"].get("DISABLE_SERVER_SIDE_CURSORS"):  # A pooler would refuse the option.
    # Compiling a query takes PostgreSQL longer than running any of ours.
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("options", "-c jit=off")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_FILE = HOME / "broker.sqlite3"
BROKER_URL = env.str("REDIS_URL", "") or f"sqla+sqlite:///{BROKER_FILE}"
# A job or a worker that has been silent for this many seconds is taken for dead.
STALL_SECONDS = env.float("FIRSTDAY_STALL_SECONDS", 30)
LEASE_MINUTES = env.int("FIRSTDAY_LEASE_MINUTES", 30)
# Whether sources and webhooks may reach loopback and private networks.
ALLOW_PRIVATE_ADDRESSES = env.bool("FIRSTDAY_ALLOW_PRIVATE_ADDRESSES", False)
WIKIPEDIA_API = env.str("FIRSTDAY_WIKIPEDIA_API", "https://{language}.wikipedia.org/w/api.php")
WIKIDATA_API = env.str("FIRSTDAY_WIKIDATA_API", "https://www.wikidata.org/w/api.php")
WORD_VECTORS = {language: env.str(f"FIRSTDAY_VECTORS_{language.upper()}", "") for language in ("en", "ja")}

AUTH_USER_MODEL = "projects.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "annotation.projects.logins.Backend"]
SESSION_ENGINE = "annotation.projects.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "start"
PASSWORD_RESET_TIMEOUT = 24 * 3600
# The address is the peer's, never a header that a client could make up. Behind a proxy, the username alone decides.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "projects/locked_out.html"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ja", "日本語")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [BASE_DIR / "frontend" / "locale"]
TIME_ZONE = "UTC"

STORAGES = {
    "default": storage_at(env.str("FIRSTDAY_STORAGE", "") or str(HOME / "files")),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "frontend" / "static"]
# Files are served from the packages themselves, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.projects.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PAGINATION_CLASS": "annotation.rest.Paging",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotation.rest.error_response",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Firstday API",
    "VERSION": "1",
    "DESCRIPTION": "Create a token on your account page and send it as `Authorization: Bearer TOKEN`.",
    "SCHEMA_PATH_PREFIX": r"/api/v1(/projects/\{project\}(?=/.))?",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "CampaignKind": "annotation.labeling.models.KindName",
        "CampaignState": "annotation.labeling.models.CampaignState",
    },
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enums", "annotation.rest.describe_errors"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/logo.svg",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
}

# huggingface.co is told nothing but which model is wanted.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

_LOG_LEVEL = (env.str("FIRSTDAY_LOG_LEVEL", "") or "warning").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"},
        "json": {
            "()": "pythonjsonlogger.orjson.OrjsonFormatter",
            "fmt": ["levelname", "name", "message", "process"],
            "rename_fields": {"levelname": "level", "name": "logger"},
            "timestamp": "time",
        },
    },
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": env.str("FIRSTDAY_LOG_FORMAT", "") or "text"}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "annotation": {"level": _LOG_LEVEL},
        "firstday": {"level": _LOG_LEVEL},
    },
}
