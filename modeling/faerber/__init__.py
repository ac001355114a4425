"""The emerging-entity detector of Färber et al. (2016), section 4, as a baseline."""
