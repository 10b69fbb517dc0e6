"""The reference answers. Never give this package to students."""
