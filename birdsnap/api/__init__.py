"""The species endpoints of the REST API."""
