"""A web server on loopback, whose pages a test sets and whose requests it sees."""

import hashlib
import mimetypes
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    status: int = 200
    body: str | bytes = ""
    headers: dict = field(default_factory=dict)
    delay: float = 0


def page(title, text="", *links, head=""):
    anchors = "".join(f'<a href="{each}">next</a>' for each in links)
    body = f"<nav>{anchors}</nav><main><h1>{title}</h1><p>{text or 'About ' + title}.</p></main>"
    return html(body, head)


def html(body, head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def files(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def moved(target):
    return Reply(301, headers={"Location": target})


class MockSite(ThreadingHTTPServer):
    """`pages` maps a path to a body, a `Reply`, a list to give in turn, or a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.log, self.has_etags, self.otherwise = {}, [], True, Reply(404)
        self.headers_seen = []

    def sitemap(self, *paths, date="2024-01-01"):
        listed = "".join(f"<url><loc>{self.url}{each}</loc><lastmod>{date}</lastmod></url>" for each in paths)
        return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</urlset>'

    def asked(self, status=None):
        return [path for path, answered, _ in self.log if status in (None, answered)]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        reply = self.server.pages.get(self.path, self.server.otherwise)
        self.server.headers_seen.append(self.headers)
        if callable(reply):
            reply = reply(self)
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        reply = reply if isinstance(reply, Reply) else Reply(body=reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        is_html = body.startswith(b"<!doctype")
        headers = {
            "Content-Type": "text/html" if is_html else mimetypes.guess_type(self.path)[0] or "text/plain"
        }
        status = reply.status
        if self.server.has_etags and status == 200:
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()}"'
            if self.headers["If-None-Match"] == headers["ETag"]:
                status, body = 304, b""
        self.server.log.append((self.path, status, time.monotonic()))
        time.sleep(reply.delay)
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *arguments):
        pass
