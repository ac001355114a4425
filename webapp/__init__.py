"""The Django project: settings, URLs, the Celery app and the processes that run them."""
