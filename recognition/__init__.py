"""An upload and its answer: the page, the API, the worker and the command."""
