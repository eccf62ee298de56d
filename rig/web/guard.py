"""What every request must pass, and the headers that every answer carries."""

import hashlib
from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rig.service.settings import WebSettings
from rig.web.addresses import is_own_host
from rig.web.replies import refusal

MAX_BODY_BYTES = 2 * 1024 * 1024

_COOKIE = "rig_console"
_COOKIE_LIFE_S = 365 * 86400
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_NO_TOKEN = (
    "This console needs its token. Open the address that the installer printed, or add "
    "?token= and the configuration's web.token to this one."
)


class Guard:
    def __init__(self, app: ASGIApp, settings: WebSettings) -> None:
        self._app = app
        self._host = settings.host
        self._key = settings.token and _digest(settings.token)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        is_api = scope["path"].startswith("/api/")
        answer: ASGIApp = self._app
        headers = {**_HEADERS, "Cache-Control": "no-store" if is_api else "no-cache"}
        if objection := self._objection(request, is_api):
            answer = _refusing(*objection, is_api)
        elif not is_api and self._is_key(_digest(request.query_params.get("token", ""))):
            # Lax, not Strict, so that a link from another app opens the console.
            headers["Set-Cookie"] = (
                f"{_COOKIE}={self._key}; Max-Age={_COOKIE_LIFE_S}; Path=/; HttpOnly; SameSite=Lax"
            )

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        await answer(scope, receive, send_with_headers)

    def _objection(self, request: HTTPConnection, is_api: bool) -> tuple[int, str] | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if not is_own_host(host, self._host):
            return 403, "The console does not answer to this host name. Use the rig's address."
        origins = (f"http://{host}", f"https://{host}")
        site = headers.get("sec-fetch-site", "none") if is_api else "none"
        if headers.get("origin", origins[0]) not in origins or site not in ("none", "same-origin"):
            return 403, "Pages from other sites may not use the console."
        if self._key and not self._has_token(request):
            return 401, _NO_TOKEN
        if "transfer-encoding" in headers:
            return 411, "A request must state its Content-Length."
        if int(headers.get("content-length", "0")) > MAX_BODY_BYTES:
            return 413, f"A request may have at most {MAX_BODY_BYTES >> 20} MiB."
        return None

    def _has_token(self, request: HTTPConnection) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        return (
            self._is_key(request.cookies.get(_COOKIE, ""))
            or self._is_key(_digest(request.query_params.get("token", "")))
            or (scheme.lower() == "bearer" and self._is_key(_digest(bearer)))
        )

    def _is_key(self, digest: str) -> bool:
        return bool(self._key and compare_digest(digest.encode(), self._key.encode()))


def _digest(token: str) -> str:
    """Of one length and alphabet whatever the token, so it suits a cookie and a comparison."""
    return hashlib.sha256(token.encode()).hexdigest()


def _refusing(status: int, message: str, is_api: bool) -> Response:
    response = refusal(status, message) if is_api else PlainTextResponse(message, status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
