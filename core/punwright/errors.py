"""Every failure that Punwright explains to its user.

PunwrightError
├── InvalidInput        422  a field, option or file that cannot be used
├── NotFound            404
├── Conflict            409  right request, wrong moment
├── TooLarge            413
├── Unauthorized        401
├── Busy                429  too much work is waiting
├── NoRoom              507  Redis could not hold a job's results
├── TaskFailed          500  a worker could not finish
├── Unavailable         503  a service or Redis is down or still loading
├── SetupError               this machine cannot start or fetch something
│   └── SourceRefused        the hub will not hand a model over
└── GatewayError             the client got a failure from the gateway
"""

from typing import Any


class PunwrightError(Exception):
    status = 500


class InvalidInput(PunwrightError):
    status = 422


class NotFound(PunwrightError):
    status = 404


class Conflict(PunwrightError):
    status = 409


class TooLarge(PunwrightError):
    status = 413


class Unauthorized(PunwrightError):
    status = 401


class Busy(PunwrightError):
    status = 429

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class NoRoom(PunwrightError):
    status = 507


class TaskFailed(PunwrightError):
    pass


class Unavailable(PunwrightError):
    status = 503

    def __init__(self, message: str, service: str, *, loading: bool = False) -> None:
        super().__init__(message)
        self.service = service
        self.loading = loading


class SetupError(PunwrightError):
    pass


class SourceRefused(SetupError):
    pass


class GatewayError(PunwrightError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def item_error(code: str, message: str) -> dict[str, Any]:
    """The result of one unusable item. The other items of its request go on."""
    return {"error": {"code": code, "message": message}}
