"""Users' files as rows. One reader serves jobs and training."""
