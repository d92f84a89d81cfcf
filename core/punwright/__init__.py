"""Punwright: detect, locate, explain, score, find and augment English wordplay."""
