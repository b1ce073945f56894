"""The pages that join several apps: the wheel, species, comparisons, search and places."""
