"""The system of Akasaki et al. (2021) and its baselines."""
