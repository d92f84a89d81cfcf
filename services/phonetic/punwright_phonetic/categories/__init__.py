"""The members of a category, from WordNet and word vectors together."""
