"""The funniness service: a score from 0 (not funny) to 3 (funny)."""
