"""Towns by name and by position, with no network. The data is GeoNames', CC BY 4.0."""
