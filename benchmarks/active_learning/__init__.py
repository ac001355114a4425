"""How much labelling the loop saves. Run `python -m benchmarks.active_learning`."""
