"""Time-sensitive distant supervision (Akasaki et al. 2021, section 3.3): training data and test candidates."""
