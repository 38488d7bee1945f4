"""Jobs as plain functions, and their two runners: Celery and a local pool."""
