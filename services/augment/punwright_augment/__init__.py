"""The augment service: variants of a text that leave its joke alone."""
