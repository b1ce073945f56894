from tests.outside_services import services  # noqa: F401
