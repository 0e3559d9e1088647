import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from argatlas import StoreError
from argatlas.model import silent
from argatlas.server import jars, java


def test_a_broken_download_is_named_and_a_damaged_jar_is_fetched_again(tmp_path, monkeypatch):
    served = tmp_path / "mirror" / "a.jar"
    served.parent.mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=served.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("ARGATLAS_MAVEN_MIRROR", f"http://127.0.0.1:{mirror.server_port}")
        monkeypatch.setenv("ARGATLAS_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(jars, "pinned", lambda: {"a.jar": hashlib.sha256(b"all").hexdigest()})
        cached = tmp_path / "cache" / "jars" / "a.jar"
        served.write_bytes(b"a")
        with pytest.raises(StoreError, match="came damaged"):
            jars.classpath(silent)
        assert not cached.exists()
        served.write_bytes(b"all")
        cached.write_bytes(b"rotten")
        assert jars.classpath(silent) == str(cached)
        assert cached.read_bytes() == b"all"
        mirror.shutdown()


def test_without_a_java_that_fits_one_line_says_what_to_install(monkeypatch):
    monkeypatch.setattr(java, "SUPPORTED", ())
    with pytest.raises(StoreError, match="needs Java 17 or 21"):
        java.find_java()
