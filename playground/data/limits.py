"""The limits on input size."""

MAX_FILE_BYTES = 25 * 1024 * 1024
MAX_ROWS = 100_000
MAX_DEGREE = 12
MAX_CLASSES = 10
