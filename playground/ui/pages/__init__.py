"""The playground page, its tabs, and the lesson page."""
