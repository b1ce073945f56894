"""The names inside a backup."""

FORMAT = 1

MANIFEST = "birdsnap-backup.json"
DATABASE = "database.sql"
SECRET_KEY = "secret_key"
FILES = "files/"
