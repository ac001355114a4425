"""How far annotators agree, and what they most likely meant."""
