"""Firstday's algorithms. Plain data goes in and out, so all of it runs from a notebook."""
