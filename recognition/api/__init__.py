"""The identification endpoints."""
