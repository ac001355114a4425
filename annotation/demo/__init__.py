"""The demo project: an invented, model-written stream with two simulated annotators."""
