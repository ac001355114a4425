"""The Django apps, one folder per topic."""
