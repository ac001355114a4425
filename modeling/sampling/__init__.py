"""Choosing what to ask next, and judging what the answers have bought."""
