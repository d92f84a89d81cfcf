"""The REST gateway: it validates, batches and composes, and runs no model."""
