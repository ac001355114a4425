"""The default context selector."""
