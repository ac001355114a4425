"""What collectors and platforms write, one small reader each. They give plain rows that `parse_post` takes."""
