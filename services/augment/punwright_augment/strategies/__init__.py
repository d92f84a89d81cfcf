"""One module per augmentation strategy."""
