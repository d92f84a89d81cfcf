"""Training and scoring the models that the services run."""
