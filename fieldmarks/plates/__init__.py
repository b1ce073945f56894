"""The plates of a site: serving, rebuilding, exporting and loading them."""
