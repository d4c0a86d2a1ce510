"""Exceptions, argument validation, type aliases and progress reporting."""
