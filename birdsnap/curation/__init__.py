"""What the admin needs from several apps at once: jobs, its home page and the Curators."""
