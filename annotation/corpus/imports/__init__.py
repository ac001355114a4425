"""The import jobs, one for each kind of file."""
