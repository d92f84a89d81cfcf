"""Celery on Redis: messages, the worker, and which workers are alive."""
