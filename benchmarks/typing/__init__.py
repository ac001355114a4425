"""The experiments of Akasaki et al. (2021), repeated on public data."""
