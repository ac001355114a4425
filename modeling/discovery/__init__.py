"""Finding new names in a raw stream, day by day. `scout.Scout` is the way in."""
