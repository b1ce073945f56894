"""A folder of photos on the command line: finding them, placing them, and reporting."""
