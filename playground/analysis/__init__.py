"""Questions that take many fits, or a fit and more data."""
