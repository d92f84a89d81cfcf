"""Checking ports before anything is downloaded or started."""

import errno
import socket
from contextlib import ExitStack

from punwright.errors import SetupError
from punwright.settings import LOOPBACK


def require_free(host: str, port: int, part: str) -> None:
    try:
        socket.create_server((host, port), family=_family(host)).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SetupError(
                f"port {port}, which the {part} needs, is taken. Stop what uses it, or set "
                f"PUNWRIGHT_{part.split()[0].upper()}_PORT to another"
            ) from None
        raise SetupError(f"the {part} cannot listen on {host}:{port}: {error.strerror}") from None


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET
