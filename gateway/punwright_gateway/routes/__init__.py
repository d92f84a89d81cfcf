"""The endpoints. Each validates, calls the backend and returns."""
