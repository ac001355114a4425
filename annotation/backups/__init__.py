"""Backing up and restoring a whole instance, in a form that either database can read."""
