"""The radar: what has emerged, for someone who looks each morning."""
