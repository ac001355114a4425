"""Answers that were collected elsewhere, brought into a campaign."""
