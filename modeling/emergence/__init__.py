"""Whether a name is new, and on which day a known name took a new sense."""
