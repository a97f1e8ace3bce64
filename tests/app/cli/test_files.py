"""No failure costs the user a file."""

import errno
import os
from pathlib import Path

import pytest

from segfold.app.cli import files
from segfold.app.formats.readers.limits import MAX_BYTES
from segfold.app.formats.writers.segmentation import segment_tables


@pytest.fixture
def profile(inputs, tmp_path):
    (tmp_path / "in.tsv").write_bytes((inputs / "pair.tsv").read_bytes())
    return Path("in.tsv")


@pytest.mark.parametrize("output", ["in.tsv", "./in.tsv", "soft.tsv", "hard.tsv"])
def test_the_input_is_never_overwritten(segfold, profile, output):
    before = profile.read_bytes()
    Path("soft.tsv").symlink_to(profile)
    Path("hard.tsv").hardlink_to(profile)
    assert "is an input" in segfold("segment", profile, "-o", output).error()
    assert profile.read_bytes() == before


def test_the_probe_map_is_never_overwritten(segfold, profile):
    Path("map.tsv").write_text("kept")
    assert "is an input" in segfold("segment", profile, "--probe-map", "map.tsv", "-o", "map.tsv").error()


def test_a_failure_while_writing_leaves_the_old_output(segfold, profile, monkeypatch):
    def fill_the_disk(_result, out):
        out.write(b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(segment_tables, "write_seg", fill_the_disk)
    Path("out.seg").write_text("old")
    assert segfold("segment", profile, "-o", "out.seg").error() == "No space left on device"
    assert Path("out.seg").read_text() == "old"
    assert segfold("segment", profile, "-o", "out.cns").status == 1
    assert sorted(path.name for path in Path().iterdir()) == ["in.tsv", "out.seg"]


def test_a_replaced_output_keeps_its_permissions_and_its_links(segfold, profile):
    Path("private.seg").touch(mode=0o600)
    Path("link.seg").symlink_to("private.seg")
    assert segfold("segment", profile, "-o", "link.seg").status == 0
    assert Path("link.seg").is_symlink()
    assert Path("private.seg").read_text().startswith("ID")
    assert Path("private.seg").stat().st_mode & 0o777 == 0o600


def test_a_file_name_that_is_not_utf8_still_names_the_sample(segfold, inputs):
    path = Path(os.fsdecode(b"caf\xe9.tsv"))
    path.write_bytes((inputs / "profile.tsv").read_bytes())
    assert segfold("segment", path).stdout.decode().splitlines()[1].startswith("caf\ufffd\t")


def test_a_named_pipe_is_written_into(segfold, profile):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert segfold("segment", profile, "-o", "pipe").status == 0
        assert pipe.read().startswith(b"ID")
    assert Path("pipe").is_fifo()


def test_an_output_with_nowhere_to_go_is_refused_before_the_input_is_read(segfold):
    assert segfold("segment", "absent.tsv", "-o", "no/out.seg").error() == "no/out.seg: No such file or directory"
    assert segfold("segment", "absent.tsv", "-o", ".").error() == ".: Is a directory"


def test_an_input_past_the_limit_is_refused_unread(segfold):
    with Path("huge.tsv").open("wb") as sparse:
        sparse.truncate(MAX_BYTES + 1)
    assert "limit" in segfold("segment", "huge.tsv").error()


def test_a_stream_is_read_only_up_to_the_limit(segfold, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    reading, writing = os.pipe()
    os.write(writing, b"0.5\n" * 100)
    os.close(writing)
    assert "more than 100 bytes" in segfold("pi0", f"/dev/fd/{reading}").error()
    os.close(reading)


def test_several_outputs_are_each_what_they_would_be_alone(segfold, profile):
    outcome = segfold("segment", profile, "-o", "-", "-o", "a.vcf", "-o", "a.probes.tsv")
    assert outcome.stdout == segfold("segment", profile).stdout
    assert Path("a.vcf").read_bytes() == segfold("segment", profile, "-f", "vcf").stdout
    assert Path("a.probes.tsv").read_bytes() == segfold("segment", profile, "-f", "probes").stdout


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["-o", "-", "-o", "a.cns"], "holds one sample"),
        (["-o", "./a.seg"], "named twice"),
        (["-o", "in.tsv"], "is an input"),
        (["-o", "a.vcf", "--format", "vcf"], "--format is for one output"),
    ],
)
def test_of_several_outputs_none_is_written_unless_all_are(segfold, profile, more, message):
    Path("a.seg").write_text("old")
    assert message in segfold("segment", profile, "-o", "a.seg", *more).error()
    assert Path("a.seg").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["a.seg", "in.tsv"]
