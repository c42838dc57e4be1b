"""The explorer's web application: its routes, and who may use them."""

import re
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import Body, Depends, FastAPI, Request, Response
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse

from chatterscope.errors import UserError
from chatterscope.explorer.labelling import Labelling
from chatterscope.explorer.places import Places
from chatterscope.explorer.words import WordsInTime
from chatterscope.phrases.atlas import area_names
from chatterscope.posts.paths import last_settings
from chatterscope.relevance.typed import last_label_files
from chatterscope.report.blocks import Block
from chatterscope.report.html import TEMPLATES, render
from chatterscope.report.interactive import plotly_script
from chatterscope.settings import Settings

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'; "
    "img-src data: blob: https://tile.openstreetmap.org; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = "Open the address that `chatterscope serve` printed."


def _view(
    area: str, bbox: str = "", grid: str = "", start: str = "", end: str = ""
) -> dict[str, str]:
    return {"area": area, "bbox": bbox, "grid": grid, "start": start, "end": end}


View = Annotated[dict[str, str], Depends(_view)]
Field = Annotated[str, Body()]


def create_app(results: Path, token: str) -> FastAPI:
    """Only who knows `token` gets in: not another web page, nor another user of this machine."""
    settings = Settings.partial(last_settings(results))
    places, words = Places(results), WordsInTime(results, settings)
    labelling = Labelling(results, last_label_files(results))
    scripts = {path.name: path for path in (plotly_script(), *TEMPLATES.glob("*.js"))}
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def guard(
        request: Request, proceed: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        path = request.scope["path"]
        shown = request.query_params.get("token") if path == "/" else request.headers.get("x-token")
        known = secrets.compare_digest((shown or "").encode(), token.encode())
        welcome = known or path.removeprefix("/scripts/") in scripts
        response = await proceed(request) if welcome else PlainTextResponse(_REFUSAL, 403)
        response.headers.update(_HEADERS)
        return response

    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])

    @app.exception_handler(UserError)
    @app.exception_handler(OSError)
    def explain(request: Request, error: Exception) -> Response:
        # A question without an answer is an ordinary reply. A label that is not saved is not.
        return PlainTextResponse(str(error), 200 if request.method == "GET" else 409)

    @app.get("/", response_class=HTMLResponse)
    def page() -> str:
        choices = {"areas": area_names(results), "topics": labelling.topics}
        return render("explorer.html", watch=", ".join(settings.watch), **choices)

    @app.get("/scripts/{name}")
    def script(name: str) -> Response:
        return FileResponse(scripts[name]) if name in scripts else Response(status_code=404)

    @app.get("/phrase")
    def phrase_map(phrase: str, view: View) -> Response:
        return _shown(places.map(phrase, **view))

    @app.get("/cell-posts")
    def cell_posts(phrase: str, cell: int, view: View) -> Response:
        return _shown(places.posts(phrase, cell, **view))

    @app.get("/term")
    def term_in_time(term: str) -> Response:
        return _shown(words.follow(term))

    @app.get("/term-posts")
    def term_posts(term: str, bucket: str) -> Response:
        return _shown(words.posts(term, bucket))

    @app.get("/warnings")
    def warnings(watch: str) -> Response:
        entries = [entry.strip() for entry in re.split(r"[,;\n]", watch) if entry.strip()]
        return _shown(words.warnings(entries))

    @app.get("/labels")
    def posts_to_label(topic: str) -> dict[str, Any]:
        return labelling.queue(topic)

    @app.post("/labels")
    def save_label(topic: Field, post_key: Field, label: Field) -> dict[str, bool]:
        labelling.save(topic, post_key, label)
        return {"saved": True}

    return app


def _shown(blocks: list[Block]) -> Response:
    return HTMLResponse(render("blocks.html", blocks=blocks))
