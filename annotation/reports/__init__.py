"""A campaign's agreement report: as pages, downloads, an API route and commands."""
