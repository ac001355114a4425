"""Entities as people browse them: with posts, predictions and verdicts together."""
