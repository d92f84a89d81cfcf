"""Batch jobs: a file's rows, in chunks, through a pipeline. Workers alone carry them forward."""
