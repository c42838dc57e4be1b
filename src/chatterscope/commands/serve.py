import secrets
import socket
from argparse import Namespace

import uvicorn

from chatterscope.errors import UserError
from chatterscope.explorer.app import create_app


def main(options: Namespace) -> None:
    token = secrets.token_urlsafe(16)
    app = create_app(options.results, token)
    try:
        listener = socket.create_server(("127.0.0.1", options.port))
    except (OSError, OverflowError):
        raise UserError(f"Port {options.port} cannot be used: choose one with --port.") from None
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/?token={token}"
    print(f"The explorer is at {address}\nStop it with Ctrl+C.", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
