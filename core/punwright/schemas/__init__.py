"""The REST contract, one module per call."""
