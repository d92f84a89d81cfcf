"""The catalog of models and data files, and the cache that holds them ready to run."""
