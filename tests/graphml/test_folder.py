import json
import shutil

import pytest

from argatlas.graphml.folder import open_folder, save_folder
from argatlas.model import ModelError


def save(path, files=None, settings=None, task="classify", format=1):
    return save_folder(path, task, format, settings or {"a": 1}, files or {"w/x": b"12"}, "A card")


def edit_manifest(path, **changes):
    file = path / "manifest.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def test_the_digest_follows_the_content_and_not_the_place_or_the_card(tmp_path):
    saved = save(tmp_path / "one")
    shutil.copytree(saved.path, tmp_path / "two")
    (tmp_path / "two" / "README.md").write_text("Edited")
    copy = open_folder(tmp_path / "two", "classify", 1)
    assert (copy.digest, copy.settings, copy.read("w/x")) == (saved.digest, {"a": 1}, b"12")
    assert save(tmp_path / "three", files={"w/x": b"13"}).digest != saved.digest
    assert save(tmp_path / "four", settings={"a": 2}).digest != saved.digest


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "no model in"),
        (lambda p: (p / "w/x").unlink(), "w/x cannot be read"),
        (lambda p: (p / "w/x").write_bytes(b"1"), "w/x has changed"),
        (lambda p: (p / "manifest.json").write_bytes(b"\xff{"), "not JSON"),
        (lambda p: (p / "manifest.json").write_text("[]"), "lacks 'task'"),
        (lambda p: edit_manifest(p, settings={"a": 2}), "manifest.json has changed"),
        (lambda p: edit_manifest(p, files={"../x": ""}), "outside the folder"),
        (lambda p: edit_manifest(p, format=2), "Upgrade argatlas"),
        (lambda p: edit_manifest(p, task="dialogue"), "for the task 'dialogue'"),
    ],
)
def test_damage_is_named(tmp_path, damage, cause):
    path = save(tmp_path / "model").path
    damage(path)
    with pytest.raises(ModelError, match=cause):
        open_folder(path, "classify", 1)


def test_saving_replaces_an_earlier_model_whole(tmp_path):
    save(tmp_path, files={"old": b"1"})
    save(tmp_path, files={"new": b"2"})
    assert {path.name for path in tmp_path.iterdir()} == {"new", "README.md", "manifest.json"}


def test_saving_destroys_nothing_else(tmp_path):
    (tmp_path / "README.md").write_text("Mine")
    with pytest.raises(ModelError, match="new or empty folder"):
        save(tmp_path)
    with pytest.raises(ModelError, match="cannot be written"):
        save(tmp_path / "README.md")
    assert (tmp_path / "README.md").read_text() == "Mine"
    with pytest.raises(ModelError, match="new or empty folder"):
        save(save(tmp_path / "other", task="dialogue").path)
