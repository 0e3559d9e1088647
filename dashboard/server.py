"""The web server, with settings that no file of Streamlit's overrides."""

import ipaddress
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st

from argatlas import Atlas
from argatlas.dashboard import palette

#: The largest file that can be uploaded, in MB.
UPLOAD_LIMIT = 500

_SETTINGS: dict[str, Any] = {
    "browser.gatherUsageStats": False,
    "server.showEmailPrompt": False,
    # Otherwise Streamlit opens the browser, and updates files in the user's home.
    "server.headless": True,
    # Its welcome asks a service on the internet for this machine's address.
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "server.fileWatcherType": "none",
    "server.maxUploadSize": UPLOAD_LIMIT,
    "client.toolbarMode": "viewer",
    "client.showErrorDetails": "type",
    "client.showErrorLinks": False,
    # A collection after each page takes a second once a model is loaded.
    "runner.postScriptGC": False,
    "theme.baseFontSize": 15,
    "theme.chartCategoricalColors": list(palette.SERIES),
    "theme.light.primaryColor": "#0b6aa8",
    "theme.dark.primaryColor": "#2f8fcf",
}


def run(atlas: Atlas, host: str, port: int, read_only: bool, started: Callable[[], None]) -> None:
    """Serve until the process is told to end."""
    from argatlas.dashboard.shell import Shell

    shell = Shell(atlas, read_only)

    def show() -> None:
        shell.show()

    @asynccontextmanager
    async def lifespan(app: object) -> AsyncIterator[None]:
        started()
        yield

    settings = _SETTINGS | {"server.address": host, "server.port": port}
    if is_loopback(host):
        # Against DNS rebinding, by which another site's script could reach this port.
        settings["server.allowedHosts"] = sorted({"localhost", "127.0.0.1", "::1", host})
    st.App(show, lifespan=lifespan).run(config=settings)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
