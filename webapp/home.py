"""The folder that holds one instance's data."""

import secrets
from pathlib import Path

from filelock import FileLock


def prepare_home(location: str) -> Path:
    home = Path(location).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def stored_secret_key(home: Path) -> str:
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
