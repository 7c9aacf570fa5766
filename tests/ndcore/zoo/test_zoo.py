"""The index, the cache and publishing, which are the core's, from Python."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.ndcore.zoo import FORMAT1

GRAPH = "strongest/1.10/graph.safetensors"


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "le dépôt"


@pytest.fixture
def zoo(tmp_path):
    """A copy of the frozen zoo."""
    return shutil.copytree(FORMAT1, tmp_path / "mes modèles")


@pytest.fixture
def works(xp, cache):
    """Asserts that the frozen model loads from a location, and that the cache holds only sound files."""

    def works(location=FORMAT1):
        model = xp.ModelZoo(location, cache).load("strongest")
        pixels = model.normalize(xp.asarray([[0, 256, 128]], dtype=xp.float32))
        assert model.predict(pixels)[0].tolist() == [[-4, 4, 0]]
        for each in cache.glob("?" * 64):
            assert hashlib.sha256(each.read_bytes()).hexdigest() == each.name

    return works


def model_of(xp, name, version, task="sums"):
    return xp.Model(name, version, task, xp.CachedOp.of(lambda x: x + 1, xp.ones((1, 2))))


def edit_entry(zoo, part, **changes):
    index = json.loads((zoo / "index.json").read_bytes())
    index["models"][-1][part] |= changes
    (zoo / "index.json").write_text(json.dumps(index))


def replace_file(zoo, part, content):
    """Damage that came before publishing, so that the checksum agrees with it."""
    (zoo / "other").write_bytes(content)
    edit_entry(zoo, part, path="other", size=len(content), sha256=hashlib.sha256(content).hexdigest())


def test_format_1_is_read(xp, cache, works):
    works()
    model = xp.ModelZoo(FORMAT1, cache).load(version="1.9")
    assert (model.name, model.version, model.task) == ("strongest", "1.9", "colour")
    assert model.labels == ("red", "green", "bleu foncé")
    assert [list(each) for each in model.normalization()] == [[128], [64]]


def test_an_index_as_an_editor_saves_it(zoo, works):
    text = (zoo / "index.json").read_text("utf-8")
    (zoo / "index.json").write_text(text, "utf-8-sig", newline="\r\n")
    works(zoo)


def test_models_are_found_by_name_version_and_task(xp, zoo, cache):
    for version in ("1.10", "2.0", "1.9", "2.0-rc1"):
        model_of(xp, "plus", version).publish(zoo)
    models = xp.ModelZoo(zoo, cache)
    assert [each.version for each in models.list("plus")] == ["2.0", "2.0-rc1", "1.10", "1.9"]
    assert models.list(version="1.9") == [("plus", "1.9", "sums"), ("strongest", "1.9", "colour")]
    assert (models.load(task="sums").version, models.load("plus", "1.9").version) == ("2.0", "1.9")
    with pytest.raises(ValueError, match="several models match"):
        models.load(version="1.9")
    with pytest.raises(ValueError, match=r"no model called 'plus' of version 3. It has: plus 2.0 \(sums\)"):
        models.load("plus", "3")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "index.json"),
        (lambda text: b"", "index.json"),
        (lambda text: b"<html>Sign in</html>", "index.json"),
        (lambda text: b"[" * 100_000, "index.json"),
        (lambda text: text.replace(b'"format": 1', b'"format": 2'), "has format 2.*newer ndcore"),
        (lambda text: text.replace(b'"task"', b'"job"'), "index.json.*task"),
    ],
)
def test_a_damaged_index_is_neither_read_nor_replaced(xp, zoo, cache, works, damage, message):
    damaged = damage((zoo / "index.json").read_bytes())
    (zoo / "index.json").write_bytes(damaged)
    with pytest.raises(xp.FormatError, match=message):
        xp.ModelZoo(zoo, cache)
    with pytest.raises(xp.FormatError, match=message):
        model_of(xp, "plus", "1").publish(zoo)
    assert (zoo / "index.json").read_bytes() == damaged
    works()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sha256": "0" * 64}, "has the wrong checksum"),
        ({"sha256": "../" + "0" * 61}, "not 64 lower-case"),
        ({"size": 10}, "is too long"),
        ({"size": 10**9}, "is truncated"),
        ({"size": -1}, "cannot have -1 bytes"),
        *(
            ({"path": path}, "could leave the zoo")
            for path in ("../x", "/x", "a/../../x", "..\\x", "%2e%2e/x", "")
        ),
    ],
)
def test_a_wrong_entry(xp, zoo, cache, works, tmp_path, change, message):
    edit_entry(zoo, "graph", **change)
    with pytest.raises(xp.FormatError, match=f"strongest 1.10: .*{message}"):
        xp.ModelZoo(zoo, cache).load("strongest")
    assert sorted(tmp_path.iterdir()) == [cache, zoo]
    assert xp.ModelZoo(zoo, cache).load("strongest", "1.9").version == "1.9"
    works()


@pytest.mark.parametrize(
    ("part", "damage", "message"),
    [
        ("graph", lambda data: data[:-5], ""),
        ("graph", lambda data: data[:-1] + b"\x01", "checksum"),
        ("graph", lambda data: data.replace(b'"ndcore.graph":"1"', b'"ndcore.graph":"2"'), "newer"),
        ("processing", lambda _: b'{"labels": [', ""),
        ("processing", lambda _: b'{"labels": [], "mean": [0], "std": [0]}', "`std` positive"),
    ],
)
def test_a_damaged_file_with_the_right_checksum(xp, zoo, cache, works, part, damage, message):
    replace_file(zoo, part, damage((zoo / GRAPH).read_bytes()))
    with pytest.raises(xp.FormatError, match=f"strongest 1.10: .*{message}"):
        xp.ModelZoo(zoo, cache).load("strongest")
    works()


@pytest.mark.parametrize("manner", ["404", "dropped", "cut", "flipped", "endless"])
def test_a_failed_download_leaves_the_cache_usable(xp, server, cache, works, manner):
    with pytest.raises(xp.NdcoreError, match=GRAPH):
        xp.ModelZoo(f"{server.address}/{manner}", cache).load("strongest")
    works(f"{server.address}/sound")


def test_a_sound_copy_is_reused_and_a_damaged_one_is_replaced(server, cache, works):
    copy = cache / hashlib.sha256((FORMAT1 / GRAPH).read_bytes()).hexdigest()
    damages = [lambda data: data, lambda data: data[:9], lambda data: data[::-1]]
    works(f"{server.address}/sound")
    for downloads, damage in enumerate(damages, 1):
        copy.write_bytes(damage(copy.read_bytes()))
        works(f"{server.address}/sound")
        assert server.requests[GRAPH] == downloads


def test_a_killed_download_is_not_used_and_is_cleared_a_day_later(server, cache, works, python_site):
    script = "import sys, ndcore; ndcore.ModelZoo(*sys.argv[1:], timeout=600).load()"
    command = [sys.executable, "-c", script, f"{server.address}/stalled", cache]
    with subprocess.Popen(command, env={**os.environ, "PYTHONPATH": str(python_site)}) as process:
        stalled = server.stalling.wait(300)
        process.kill()
    assert stalled
    works(f"{server.address}/sound")
    (part,) = cache.glob("*.part")
    os.utime(part, (0, 0))
    works(f"{server.address}/sound")
    assert not part.exists()


def test_downloads_at_the_same_time(server, cache, works):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(works, [f"{server.address}/sound"] * 16))
    assert len(list(cache.iterdir())) == 2


def test_publishers_at_the_same_time_lose_nothing_and_replace_nothing(xp, zoo, cache):
    def publish(number):
        try:
            model_of(xp, "plus", str(number // 2)).publish(zoo)
        except ValueError as error:
            assert "already has plus" in str(error)
            return False
        return xp.ModelZoo(zoo, cache).load("plus").name == "plus"

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(publish, range(12))) == 6
    assert [each.version for each in xp.ModelZoo(zoo, cache).list("plus")] == list("543210")


def test_publishing_keeps_keys_that_it_does_not_know(xp, zoo):
    edit_entry(zoo, "graph", mirror="é")
    before = {**json.loads((zoo / "index.json").read_bytes()), "owner": {"team": [1.5, None]}}
    (zoo / "index.json").write_text(json.dumps(before))
    model_of(xp, "plus", "1").publish(zoo)
    after = json.loads((zoo / "index.json").read_bytes())
    assert after["models"].pop()["name"] == "plus"
    assert after == before


@pytest.mark.parametrize("name", ["../up", "a/b", "", ".hidden", "é"])
def test_a_name_that_is_no_plain_word(xp, name):
    with pytest.raises(ValueError, match="cannot be a name"):
        model_of(xp, name, "1")


def test_the_cache_comes_from_the_environment_and_must_be_a_folder(xp, cache, monkeypatch):
    monkeypatch.setenv("NDCORE_CACHE", str(cache))
    xp.ModelZoo(FORMAT1).load()
    with pytest.raises(OSError, match="cannot make the folder"):
        xp.ModelZoo(FORMAT1, next(cache.iterdir()))


def test_https_is_read_and_never_left(xp, secure_server, certificate, cache, works, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate / "cert.pem"))
    works(f"{secure_server.address}/moved")
    with pytest.raises(OSError, match="refused a redirect to http:"):
        xp.ModelZoo(f"{secure_server.address}/to-plain", cache)
