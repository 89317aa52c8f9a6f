"""Each named corpus, on a miniature in its real layout."""

import functools
import gzip
import hashlib
import io
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from kpe_cli import limits
from kpe_cli.corpora.catalogue import CORPORA, FORMATS
from kpe_cli.corpora.download import Download
from kpe_cli.corpora.named.logmani import assign_splits

from support import failure, kpe, mentions, write_files


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


INSPEC = {
    "7.abstr": "Deep\n\tnets\r\nThey beat decision\n\ttrees\r\n",
    "7.uncontr": "deep nets; decision\n\ttrees\r\n",
    "7.contr": "learning\r\n",
}


def test_inspec_from_zips_in_a_tarball_or_unpacked(tmp_path):
    write_files(tmp_path / "packed", {"Hulth2003.tar.gz": tarred({"Hulth2003/Validation.zip": zipped(INSPEC)})})
    write_files(tmp_path / "unpacked" / "Validation", INSPEC)
    record = kpe("convert", "inspec", tmp_path / "packed").record
    assert (record["id"], record["split"], record["text"]) == ("7", "dev", "Deep nets\n\nThey beat decision trees")
    assert mentions(record) == {"deep nets": ["Deep nets"], "decision trees": ["decision trees"]}
    assert kpe("convert", "inspec", tmp_path / "unpacked").record == record
    assert len(kpe("convert", "inspec", tmp_path / "packed", "--gold-set", "both").record["gold"]) == 3


def test_semeval2010_takes_title_and_abstract_and_ignores_the_trial_copies(tmp_path):
    paper = (
        "Routing in\nSensor Networks∗\nZed Quill\nABSTRACT\nService quality matters \nin sensor networks.\n"
        "Categories and Subject Descriptors\nC.2\n1. INTRODUCTION\nBodies mention methodology.\n"
    )
    answers = "C-1 : sensor network,qualiti of servic+servic qualiti,methodolog\n"
    write_files(tmp_path, {"train/C-1.txt.final": paper, "trial/C-1.txt.final": paper})
    write_files(tmp_path, {"a/train.combined.stem.final": answers, "b/trial.combined.stem.final": answers})
    record = kpe("convert", "semeval2010", tmp_path).record
    assert record["text"] == "Routing in Sensor Networks\n\nService quality matters in sensor networks."
    assert list(mentions(record).values()) == [["Sensor Networks", "sensor networks"], ["Service quality"], []]
    assert mentions(kpe("convert", "semeval2010", tmp_path, "--full-text").record)["methodolog"] == ["methodology"]
    assert "train.author.stem.final" in failure("convert", "semeval2010", tmp_path, "--gold-set", "author")


def test_semeval2017_pairs_files_within_their_split(tmp_path):
    for folder, text in (("semeval_articles_test", "ab"), ("train2", "cd")):
        files = {f"{folder}/S1.txt": text, f"{folder}/S1.ann": f"T1\tTask 0 2\t{text}\n", f"{folder}/S1.xml": "<x/>"}
        write_files(tmp_path, {f"{folder}.zip": zipped(files | {f"__MACOSX/{folder}/._S1.txt": b"\xff"})})
    records = kpe("convert", "semeval2017", tmp_path).records
    assert [(record["split"], list(mentions(record))) for record in records] == [("train", ["cd"]), ("test", ["ab"])]


def test_akec_takes_the_top_phrases_and_the_raw_text(tmp_path):
    files = {
        "train.ids": "A1.txt\r\n",
        "test.ids": "",
        "documents/raw/A1.txt": "\ufeffبالكُتب نتعلم",
        "documents/pure/A1.txt": "بالكتب نتعلم",
        "keyphrases/sort_frequency/pure.txt": "A1  : الكتب,نتعلم,غائب\r\n",
    }
    record = kpe("convert", "akec", write_files(tmp_path, files), "--top", 2).record
    assert (record["lang"], mentions(record)) == ("ar", {"الكتب": ["بالكُتب"], "نتعلم": ["نتعلم"]})


def test_logmani_reads_one_copy_and_reports_stray_bytes(tmp_path):
    for folder in ("Arabic dataset with manual KP last", "other"):
        write_files(tmp_path / folder, {"city 01.txt": "مدينة ".encode() + b"\xf9", "city 01.key": "\ufeffمدينة\r\n"})
    outcome = kpe("convert", "logmani", tmp_path)
    assert (outcome.record["id"], mentions(outcome.record)) == ("city 01", {"مدينة": ["مدينة"]})
    assert "1 bytes are not UTF-8" in outcome.err


def test_logmanis_split_is_fixed_and_keeps_near_duplicates_together():
    texts = {f"a {number}": " ".join(f"w{number}x{word}" for word in range(20)) for number in range(10, 20)}
    alone = assign_splits(texts)
    other = next(name for name in texts if alone[name] != alone["a 10"])
    assert assign_splits(texts | {other: texts["a 10"] + " and more"}) == alone | {other: alone["a 10"]}
    assert assign_splits({"city 01": "", "city 02": "", "city 03": ""}) == {
        "city 01": "test",
        "city 02": "test",
        "city 03": "train",
    }


def test_archives_write_nothing_and_are_bounded(tmp_path, monkeypatch):
    write_files(
        tmp_path / "in", {"a.tar.gz": tarred({"../../escape.txt": b"text"}), "b.zip": zipped({"b.txt": "b" * 999})}
    )
    assert kpe("convert", "text", tmp_path / "in" / "a.tar.gz").record["text"] == "text"
    assert not list(tmp_path.parent.rglob("escape.txt"))
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 500)
    assert "expands past the limit" in failure("convert", "text", tmp_path / "in" / "b.zip")
    write_files(tmp_path, {"c.zip": "not a zip"})
    assert "not a readable archive" in failure("convert", "text", tmp_path / "c.zip")


@pytest.fixture
def served(tmp_path, monkeypatch):
    """Points inspec-bio at a server on loopback, with the checksum given."""
    folder = write_files(tmp_path / "served", {"test.txt": "served B\n"})
    server = HTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("KPE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def pin(**checksum):
        download = Download(f"http://127.0.0.1:{server.server_port}/test.txt", **checksum)
        monkeypatch.setitem(CORPORA, "inspec-bio", replace(CORPORA["inspec-bio"], downloads=[download]))
        return folder / "test.txt"

    yield pin
    server.shutdown()
    server.server_close()


def test_a_corpus_comes_from_its_path_then_kpe_data_then_the_network_once(served, tmp_path, monkeypatch):
    file = served(sha256=hashlib.sha256(b"served B\n").hexdigest())
    assert kpe("convert", "inspec-bio").record["text"] == "served"
    file.unlink()
    assert kpe("convert", "inspec-bio", "--split", "test").record["text"] == "served"
    write_files(tmp_path, {"data/inspec-bio/train.txt": "local B\n", "named/valid.txt": "named B\n"})
    monkeypatch.setenv("KPE_DATA", str(tmp_path / "data"))
    assert kpe("convert", "inspec-bio").record["text"] == "local"
    assert kpe("convert", "inspec-bio", tmp_path / "named").record["split"] == "dev"


def test_a_download_that_is_wrong_or_gone_is_an_error(served, tmp_path):
    file = served(git_blob="0" * 40)
    assert "does not match its pinned checksum" in failure("convert", "inspec-bio")
    assert not list((tmp_path / "cache").rglob("*.txt"))
    served(git_blob="0e0f898830fd4c2435ea4e6060eaeb3658a4b965")
    assert kpe("convert", "inspec-bio").record["text"] == "served"
    served(sha256="0" * 64)
    file.unlink()
    assert "HTTP 404" in failure("convert", "inspec-bio")


def test_the_list_shows_every_name_and_the_terms():
    listing = kpe("convert", "--list").out
    assert all(f"  {name} " in listing and entry.terms in listing for name, entry in (CORPORA | FORMATS).items())


def test_a_damaged_tar_is_never_read_in_part(tmp_path):
    plain = gzip.decompress(tarred({"a.txt": b"hello", "b.txt": b"there"}))
    stored = gzip.compress(plain, compresslevel=0)
    for name, content in {"cut.tar": plain[:1100], "flipped.tar.gz": stored.replace(b"hello", b"jello")}.items():
        assert "not a readable archive" in failure("convert", "text", write_files(tmp_path, {name: content}) / name)


def test_an_archive_beside_its_unpacked_copy_counts_once_and_a_dot_has_a_split(tmp_path, monkeypatch):
    files = {"dev/S1.txt": "ab", "dev/S1.ann": ""}
    write_files(tmp_path, files | {"dev.zip": zipped(files)})
    assert kpe("convert", "semeval2017", tmp_path).record["split"] == "dev"
    monkeypatch.chdir(tmp_path / "dev")
    assert kpe("convert", "semeval2017", ".").record["split"] == "dev"
