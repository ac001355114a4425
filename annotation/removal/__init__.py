"""Removing a person's posts on request."""
