"""Firstday beside Label Studio and Potato, and alone on a very large study."""
