"""Refusals as RFC 9457 problem details."""

from http import HTTPStatus

import orjson
from starlette.responses import Response

from search.errors import DocBudgetError, NotFoundError, RequestError
from search.server.service import Service

MEDIA_TYPE = "application/problem+json"


class HttpRefusalError(DocBudgetError):
    def __init__(
        self, status: int, code: str, cause: str, remedy: str, headers: dict[str, str] | None = None
    ) -> None:
        super().__init__(cause, remedy, code=code)
        self.status = status
        self.headers = headers or {}


def problem(service: Service, error: DocBudgetError) -> Response:
    if isinstance(error, HttpRefusalError):
        status, headers = error.status, error.headers
    else:
        status = 404 if isinstance(error, NotFoundError) else 422 if isinstance(error, RequestError) else 503
        headers = {}
    members = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": error.code,
    }
    if "Retry-After" in headers:
        members["retryAfter"] = int(headers["Retry-After"])
    body = service.refusal(error, lambda message: orjson.dumps({**members, "detail": message}).decode())
    return Response(body, status, headers, MEDIA_TYPE)
