"""The site's port. The supervisor holds it, so requests wait while the web server restarts."""

import errno
import ipaddress
import socket

import psutil
from django.core.management import CommandError


class Listener:
    def __init__(self, host: str, port: int) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self.socket = socket.create_server((host, port), family=family, backlog=2048)
        except (OSError, OverflowError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise CommandError(f"Port {port} is in use. Choose another with --port.") from error
            raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from error
        address, self.port = self.socket.getsockname()[:2]
        self._everywhere = ipaddress.ip_address(address).is_unspecified
        self.host = "localhost" if self._everywhere else host

    @property
    def url(self) -> str:
        return f"http://{_as_in_a_url(self.host)}:{self.port}/"

    def host_names(self) -> list[str]:
        """What visitors may call this machine, such as a phone on the same network."""
        names = [self.host]
        if self._everywhere:
            machine = socket.gethostname()
            names += [machine, f"{machine}.local"]
            names += [
                address.address
                for interface in psutil.net_if_addrs().values()
                for address in interface
                if address.family == self.socket.family
            ]
        return [_as_in_a_url(name) for name in names]


def _as_in_a_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
