"""Load a page in headless Chromium, and see what it made of it."""

import os
import shutil
import subprocess
import tempfile
from html.parser import HTMLParser
from pathlib import Path

import pytest

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Page(HTMLParser):
    """The elements and the text of a document."""

    def __init__(self, dom: str) -> None:
        super().__init__()
        self.elements: list[tuple[str, dict]] = []
        self._pieces: list[str] = []
        self.feed(dom)
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        self._pieces.append(" ")

    def handle_endtag(self, tag):
        self._pieces.append(" ")

    def handle_data(self, data):
        self._pieces.append(data)

    def all(self, wanted: str) -> list[dict]:
        return [attributes for tag, attributes in self.elements if tag == wanted]


def load(path: Path, query: str = "") -> Page:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [chromium, *FLAGS, *["--no-sandbox"] * as_root, f"--user-data-dir={profile}"]
        done = subprocess.run(
            [*command, "--dump-dom", path.as_uri() + query],
            capture_output=True,
            check=True,
            timeout=120,
        )
    return Page(done.stdout.decode())
