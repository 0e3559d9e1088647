"""A server of its own: started by two commands at once, killed, and left without disk space."""

import json
import os
import random
import socket
import subprocess
import time

import psutil
import pytest

import argatlas
from argatlas import StoreError
from argatlas.server.local import LocalServer
from support import ARGATLAS, graph_of, nodeset

KILLS = int(os.environ.get("ARGATLAS_KILLS", "3"))
DOCUMENTS = 900


def spawn(home, *arguments):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("NEO4J_")}
    return subprocess.Popen(
        [*ARGATLAS, *map(str, arguments)],
        env=environment | {"ARGATLAS_HOME": str(home)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def call(home, *arguments):
    process = spawn(home, *arguments)
    out, err = process.communicate()
    assert process.returncode == 0, err
    return out


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A home on a small file system of its own, where this user may mount one."""
    folder = tmp_path_factory.mktemp("own hömé")
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1g", "tmpfs", folder], capture_output=True)
    yield folder
    LocalServer(folder).stop()
    if folder.is_mount():
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    for i in range(DOCUMENTS):
        # A PA node lies outside the `iat` pattern, so that the check has something to write.
        (folder / f"d{i}.json").write_text(nodeset("a", "b", str(i), related="PA"))
    return folder


@pytest.fixture
def own(home):
    with argatlas.connect(home=home, progress=False) as atlas:
        yield atlas


def test_two_first_commands_share_one_server_though_its_port_is_taken(home):
    assert json.loads(call(home, "db", "status", "--json"))["running"] is False
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        (home / "port").write_text(str(taken))
        both = [spawn(home, "db", "start", "--json") for _ in range(2)]
        first, second = (json.loads(process.communicate()[0]) for process in both)
    assert first == second
    assert first["running"]
    assert not first["uri"].endswith(f":{taken}")


def test_it_listens_on_loopback_alone_and_keeps_its_password_private(home, own):
    status = own.db.start()
    sockets = LocalServer(home).process().net_connections()
    listening = [s.laddr for s in sockets if s.status == psutil.CONN_LISTEN]
    assert [f"bolt://{ip.removeprefix('::ffff:')}:{port}" for ip, port in listening] == [
        status["uri"]
    ]
    assert (home / "password").stat().st_mode & 0o077 == 0
    shown = call(home, "db", "status")
    assert status["uri"] in shown
    assert (home / "password").read_text() not in shown
    settings = {row["name"]: row["value"] for row in own._store.read("SHOW SETTINGS")}
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"


def test_random_kills_lose_and_duplicate_nothing(home, own, files):
    ingest = ["ingest", files, "--corpus", "c"]
    check = ["patterns", "check", "--corpus", "c", "--pattern", "iat", "--changed"]
    call(home, *ingest)
    call(home, *check)
    undisturbed = graph_of(own, "c")
    chance = random.Random(8)
    faults = [(ingest, False), (check, False), (ingest, True), (check, True)]
    for kill in range(KILLS):
        command, kill_server = faults[kill % len(faults)]
        own.corpora.delete("c")
        if command is check:
            own.ingest(files, "c")
        process = spawn(home, *command)
        written = f"MATCH (n:{'Layer' if command is ingest else 'Result'}) RETURN count(n) AS n"
        moment = chance.randint(1, DOCUMENTS // 2)
        while own._store.read(written)[0]["n"] < moment:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.005)
        time.sleep(chance.random() / 20)
        assert process.poll() is None, "The kill came too late to test anything."
        if kill_server:
            LocalServer(home).process().kill()
            own.db.start()
        else:
            process.kill()
        assert "Traceback" not in process.communicate()[1]

        for layer in own._pull(own._select("c")):
            assert (len(layer.nodes), len(layer.links)) == (13, 14)
        for run in own.runs.list("c").itertuples():
            assert run.latest == (DOCUMENTS if run.status == "complete" else 0)
        own.ingest(files, "c")
        own.patterns.check("c", "iat", changed=True)
        assert graph_of(own, "c") == undisturbed, f"after kill {kill}"


def test_a_full_disk_gives_one_message_and_loses_nothing(home, own, files):
    if not home.is_mount():
        pytest.skip("filling a disk needs the right to mount a small one")
    own.ingest(files / "d0.json", "before")
    before = graph_of(own, "before")
    space = os.statvfs(home)
    assert space.f_blocks * space.f_frsize <= 2**30, "Filling this would exhaust the memory."
    with (home / "ballast").open("wb") as ballast:
        os.posix_fallocate(ballast.fileno(), 0, space.f_bavail * space.f_frsize)
    process = spawn(home, "ingest", files, "--corpus", "after")
    errors = [line for line in process.communicate()[1].splitlines() if "Reading" not in line]
    with pytest.raises(StoreError, match="disk is full"):
        LocalServer(home).start()
    (home / "ballast").unlink()
    assert process.returncode == 1
    assert len(errors) == 1, errors
    assert "disk is full" in errors[0]
    assert own.db.stop() is False, "A shutdown at this point would corrupt the log."
    assert own.ingest(files, "after").failed == []
    assert own.corpora.show("after")["documents"] == DOCUMENTS
    assert graph_of(own, "before") == before


def test_stop_stops_it(home, own):
    own.db.start()
    assert json.loads(call(home, "db", "stop", "--json")) == {"stopped": True}
    assert json.loads(call(home, "db", "stop", "--json")) == {"stopped": False}
    with pytest.raises(StoreError, match="Cannot reach"):
        own._store.ping()
