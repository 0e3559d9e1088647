import dataclasses
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import argatlas
from argatlas import StoreError
from argatlas.cypher import keys, latest, schema
from argatlas.cypher.store import Store
from argatlas.model import Finding
from argatlas.workers.whole import Analysis
from echo import Echo
from support import graph_of, nodeset

COMMIT = b"\x00\x02\xb0\x12\x00\x00"


class Dropping:
    """A loopback relay to Neo4j that hides the answer to every other commit, and hangs up."""

    def __init__(self, port):
        self.port, self.commits, self.dropped = port, 0, 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.uri = f"bolt://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        while True:
            try:
                client, _ = self.listener.accept()
            except OSError:
                return
            neo4j, doomed = socket.create_connection(("127.0.0.1", self.port)), threading.Event()
            for ends in ((client, neo4j, doomed, True), (neo4j, client, doomed, False)):
                threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target, doomed, from_client):
        try:
            while data := source.recv(65536):
                if from_client and data == COMMIT:
                    self.commits += 1
                    if self.commits % 2:
                        doomed.set()
                elif not from_client and doomed.is_set():
                    self.dropped += 1
                    break
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
        except OSError:
            pass
        finally:
            source.close()


def test_a_commit_whose_answer_is_lost_writes_nothing_twice(atlas, server, corpus, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.json").write_text(nodeset("x", name))

    def work(through):
        assert through.ingest(tmp_path, corpus).documents == 3
        assert through._work(corpus, Echo()).findings == 6
        through._record(corpus, Analysis("align", atlas._select(corpus), {}, [Finding("S", "s")]))
        through.db.backup(tmp_path / ".backup", [corpus], overwrite=True)
        through.db.restore(tmp_path / ".backup", overwrite=True)
        graph = graph_of(atlas, corpus)
        through.corpora.delete(corpus)
        return graph

    relay = Dropping(int(server.uri.rpartition(":")[2]))
    with relay.listener, argatlas.connect(relay.uri, progress=False) as shaky:
        assert work(shaky) == work(atlas)
    assert relay.dropped > 15


def test_a_deadlock_is_retried(atlas, corpus, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.json").write_text(nodeset(name))
    atlas.ingest(tmp_path, corpus)
    both_hold_one, attempts = threading.Barrier(2), []

    def lock_in_order(names):
        def work(tx):
            attempts.append(names)
            latest.lock(tx, [keys.document(corpus, names[0])])
            if attempts.count(names) == 1:
                both_hold_one.wait(60)
            latest.lock(tx, [keys.document(corpus, names[1])])

        atlas._store.transact(work)

    with ThreadPoolExecutor() as threads:
        list(threads.map(lock_in_order, ["ab", "ba"]))
    assert len(attempts) > 2


@pytest.mark.parametrize(
    ("variable", "value", "status", "cause"),
    [
        ("NEO4J_PASSWORD", "not-the-password", 1, "refused the password"),
        ("NEO4J_DATABASE", "absent", 1, "has no database 'absent'"),
        ("NEO4J_URI", "bolt://127.0.0.1:{closed}", 1, "Cannot reach"),
        ("NEO4J_URI", "http://127.0.0.1:{closed}", 1, "is no Neo4j address"),
        ("NEO4J_URI", "bolt://me:not-the-password@127.0.0.1:{closed}", 2, "NEO4J_PASSWORD"),
    ],
)
def test_a_wrong_setting_gives_one_line(cli, server, monkeypatch, variable, value, status, cause):
    with socket.socket() as bound_but_deaf:
        bound_but_deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(variable, value.format(closed=bound_but_deaf.getsockname()[1]))
        called = cli("corpus", "list")
    [line] = called.err.splitlines()
    assert (called.status, called.out) == (status, "")
    assert cause in line
    assert "not-the-password" not in line


def test_the_password_is_in_no_repr(server):
    assert "secret" not in repr(dataclasses.replace(server, password="secret"))


def test_a_newer_store_is_refused(atlas, server, monkeypatch):
    atlas.corpora.list()
    monkeypatch.setattr(schema, "migrations", list)
    store = Store(server)
    with pytest.raises(StoreError, match="Upgrade argatlas"):
        schema.migrate(store)
    store.close()


def test_constraints_and_indexes_go_by_our_labels_alone(atlas):
    indexes = atlas._store.read("SHOW INDEXES WHERE type <> 'LOOKUP'")
    assert {label for index in indexes for label in index["labelsOrTypes"]} == {
        "Argatlas",
        "ArgatlasText",
    }
