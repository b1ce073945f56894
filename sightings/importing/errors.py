class UnreadableSightings(Exception):
    """Its message is for the person who chose the file."""
