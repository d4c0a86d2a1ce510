"""A data set with frozen configs, and the cached fits that follow from them."""
