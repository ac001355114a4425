"""The default typing model."""
