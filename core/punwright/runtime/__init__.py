"""Running models fast. A CPU worker imports torch only to convert a model, never to serve it."""
