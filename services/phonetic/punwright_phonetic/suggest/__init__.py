"""Swapping a word, or part of one, for a word of a topic that sounds like it."""
