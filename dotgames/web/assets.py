"""Static files, addressed by content hash and cached for good; and compression of pages."""

import functools
import gzip
import hashlib
import mimetypes
from typing import NamedTuple

from flask import Flask, Response, abort, current_app, request

from dotgames import paths

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class Asset(NamedTuple):
    plain: bytes
    compressed: bytes
    digest: str
    mimetype: str


def install(app: Flask) -> None:
    app.add_url_rule("/static/<path:filename>", "static", _serve)
    app.jinja_env.globals["asset"] = address
    app.after_request(_compress_page)


def address(filename: str) -> str:
    return f"/static/{filename}?v={_assets()[filename].digest}"


def _assets() -> dict[str, Asset]:
    return _read_all.__wrapped__() if current_app.debug else _read_all()


@functools.cache
def _read_all() -> dict[str, Asset]:
    assets = {}
    for path in paths.STATIC.rglob("*"):
        if path.is_file():
            data = path.read_bytes()
            assets[path.relative_to(paths.STATIC).as_posix()] = Asset(
                data,
                gzip.compress(data, mtime=0),
                hashlib.sha256(data).hexdigest()[:12],
                _TYPES.get(path.suffix) or mimetypes.guess_type(path)[0] or "text/plain",
            )
    return assets


def _serve(filename: str) -> Response:
    asset = _assets().get(filename) or abort(404)
    compress = _accepts_gzip() and len(asset.compressed) < len(asset.plain)
    response = Response(asset.compressed if compress else asset.plain, mimetype=asset.mimetype)
    if compress:
        response.content_encoding = "gzip"
    response.vary.add("Accept-Encoding")
    is_hashed = request.args.get("v") == asset.digest
    response.headers["Cache-Control"] = (
        "public, max-age=31536000, immutable" if is_hashed else "no-cache"
    )
    response.set_etag(asset.digest, weak=True)
    response.make_conditional(request)
    return response


def _compress_page(response: Response) -> Response:
    # Searches and replies to posts go plain: they can echo what was typed beside the CSRF token,
    # and compressing the two together would let the length give the token away.
    is_page = (
        request.method == "GET" and "q" not in request.args and response.mimetype == "text/html"
    )
    if is_page and response.status_code == 200 and not response.is_streamed:
        response.vary.add("Accept-Encoding")
        if _accepts_gzip():
            response.set_data(gzip.compress(response.get_data(), 5))
            response.content_encoding = "gzip"
    return response


def _accepts_gzip() -> bool:
    return request.accept_encodings["gzip"] > 0
