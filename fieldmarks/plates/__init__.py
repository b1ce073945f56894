"""The plates of a site: rebuilding, exporting and loading them."""
