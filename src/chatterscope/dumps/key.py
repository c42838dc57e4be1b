"""The pseudonym key: 64 hexadecimal digits in a file that only its owner can read."""

import os
import secrets
from pathlib import Path

from chatterscope.errors import UserError


def load_key(path: Path) -> bytes:
    """Read the key, making one first if there is none. An existing file is never overwritten."""
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
                file.write(secrets.token_hex(32) + "\n")
        key = bytes.fromhex(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"pseudonym_key: {path} cannot be used: {error.strerror}.") from None
    except ValueError:
        key = b""
    if len(key) != 32:
        raise UserError(
            f"pseudonym_key: {path} should hold 64 hexadecimal digits. Restore it from your "
            "backup, or delete it to start afresh with new pseudonyms."
        )
    return key
