"""The page state: settings, query parameters and the visitor's own data."""
