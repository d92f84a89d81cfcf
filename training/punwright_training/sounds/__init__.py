"""Training the phonetic service: a guesser of pronunciations, and the costs of mishearing."""
