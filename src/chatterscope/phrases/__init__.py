"""Where a phrase is said: a bigram model for each cell of an area."""
