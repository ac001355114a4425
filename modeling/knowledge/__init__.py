"""Titles of a knowledge base: their surface forms, and which of them a name means."""
