"""Writing loses nothing."""

import bz2
import contextlib
import ctypes
import errno
import gzip
import io
import lzma
import os
import stat
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import cardcore as cc
from processes import IS_WINDOWS, windows_lacks
from record_samples import STATES, TEXT, saved
from support import run_python

either_name = pytest.mark.parametrize("name", ["deals.jsonl", "deals.jsonl.gz"])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_file_has_one_deal_a_line(tmp_path):
    assert cc.write_records(tmp_path / "a", iter(STATES)) == len(STATES)
    assert contents(tmp_path) == {"a": TEXT.encode()}


def test_a_gz_name_gives_gzip_whose_bytes_depend_on_the_deals_alone(tmp_path):
    cc.write_records(tmp_path / "a.gz", STATES)
    cc.write_records(os.fsencode(tmp_path / "b.GZ"), STATES)
    first, second = contents(tmp_path).values()
    assert first == second and gzip.decompress(first) == TEXT.encode()


@either_name
@pytest.mark.parametrize("failure", [ZeroDivisionError, KeyboardInterrupt])
@pytest.mark.parametrize("exists", [True, False])
def test_an_exception_midway_changes_nothing(tmp_path, name, failure, exists):
    def failing():
        yield from STATES * 20
        raise failure

    if exists:
        saved(tmp_path, "old", name)
    with pytest.raises(failure):
        cc.write_records(tmp_path / name, failing())
    assert contents(tmp_path) == ({name: b"old"} if exists else {})


@pytest.mark.parametrize("states", [None, STATES[0], "deals", [STATES[0], STATES[0].to_record()]])
def test_what_is_no_state_changes_nothing(tmp_path, states):
    with pytest.raises(TypeError, match="states must be"):
        cc.write_records(saved(tmp_path, "old", "a"), states)
    assert contents(tmp_path) == {"a": b"old"}


@either_name
@windows_lacks("limit on the size of files")
def test_running_out_of_room_midway_changes_nothing(tmp_path, name):
    printed = run_python(f"""
import resource, cardcore as cc
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
try:
    cc.write_records({str(saved(tmp_path, "old", name))!r}, map(cc.Hearts().deal, range(500)))
except OSError as error:
    print(error.errno)
""")
    assert int(printed) == errno.EFBIG
    assert contents(tmp_path) == {name: b"old"}


def test_a_full_disk_that_shows_only_at_the_sync_changes_nothing(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space") as caught:
        cc.write_records(saved(tmp_path, "old", "a"), STATES)
    assert caught.value.filename == str(tmp_path / "a")
    assert contents(tmp_path) == {"a": b"old"}


@either_name
def test_a_file_can_be_written_while_it_is_read(tmp_path, name):
    path = tmp_path / name
    cc.write_records(path, STATES * 100)
    cc.write_records(path, (state for state in cc.read_records(path) if state != STATES[0]))
    assert list(cc.read_records(path)) == STATES[1:] * 100


@windows_lacks("modes")
def test_a_file_keeps_its_mode_and_its_temporary_file_is_private(tmp_path):
    def watched():
        [temporary] = set(tmp_path.iterdir()) - {path}
        assert stat.S_IMODE(temporary.stat().st_mode) == 0o600
        yield from STATES

    path = saved(tmp_path, "old")
    path.chmod(0o640)
    cc.write_records(path, watched())
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


@pytest.mark.skipif(not IS_WINDOWS, reason="these access lists are Windows's")
def test_a_file_and_its_temporary_file_keep_an_access_list_on_windows(tmp_path):
    security, access_list = ctypes.windll.advapi32, 4

    def rights(path):
        room, size = ctypes.create_string_buffer(4096), ctypes.c_ulong()
        assert security.GetFileSecurityW(str(path), access_list, room, 4096, ctypes.byref(size))
        return room.raw[: size.value]

    def watched():
        [temporary] = set(tmp_path.iterdir()) - {path}
        assert rights(temporary) == private
        yield from STATES

    usual, owner_only = rights(path := saved(tmp_path, "old")), ctypes.c_void_p()
    assert security.ConvertStringSecurityDescriptorToSecurityDescriptorW(
        "D:P(A;;FA;;;OW)(A;;FA;;;BA)", 1, ctypes.byref(owner_only), None
    )
    assert security.SetFileSecurityW(str(path), access_list, owner_only)
    private = rights(path)
    cc.write_records(path, watched())
    assert rights(path) == private != usual


def test_a_new_file_gets_the_usual_mode(tmp_path):
    cc.write_records(tmp_path / "a", STATES)
    assert (tmp_path / "a").stat().st_mode == saved(tmp_path, "", "b").stat().st_mode


def test_a_read_only_file_is_refused(tmp_path, monkeypatch):
    path = saved(tmp_path, "old", "a")
    path.chmod(0o444)
    if os.access(path, os.W_OK):  # root may write to anything
        monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(PermissionError):
        cc.write_records(path, STATES)
    assert contents(tmp_path) == {"a": b"old"}


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_followed(tmp_path, exists):
    if exists:
        saved(tmp_path, "old", "target")
    with contextlib.suppress(OSError):
        (tmp_path / "link").symlink_to("target")
    if IS_WINDOWS and not (tmp_path / "link").is_symlink():
        pytest.skip("Windows makes symbolic links only for some users, and Wine for none")
    cc.write_records(tmp_path / "link", STATES)
    assert (tmp_path / "link").is_symlink() and (tmp_path / "target").read_text() == TEXT


def test_the_longest_name_works(tmp_path):
    cc.write_records(tmp_path / ("a" * 255), STATES)
    assert contents(tmp_path) == {"a" * 255: TEXT.encode()}


@pytest.mark.parametrize("name", ["none/a", "none/", "."])
def test_an_error_names_the_path_as_given(tmp_path, name):
    with pytest.raises((FileNotFoundError, IsADirectoryError)) as caught:
        cc.write_records(f"{tmp_path}/{name}", STATES)
    assert caught.value.filename == f"{tmp_path}/{name}"
    assert contents(tmp_path) == {}


@windows_lacks("FIFOs")
def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(lambda: list(cc.read_records(pipe)))
        cc.write_records(pipe, STATES)
    assert received.result() == STATES and pipe.is_fifo()


@pytest.mark.parametrize("name", ["-", pytest.param("/dev/stdout", marks=windows_lacks("/dev"))])
def test_standard_output_keeps_its_order_and_what_its_file_held(tmp_path, name):
    code = f"""import cardcore as cc
print("before"); cc.write_records({name!r}, [cc.Hearts().deal(1)]); print("after")"""
    with open(path := saved(tmp_path, "old\n"), "a") as log:
        subprocess.run([sys.executable, "-c", code], stdout=log, check=True)
    old, before, record, after = path.read_text().splitlines()
    assert (old, before, record[:9], after) == ("old", "before", '{"format"', "after")


def test_standard_output_may_be_text_alone():
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        cc.write_records("-", STATES)
    assert printed.getvalue() == TEXT


@pytest.mark.parametrize(("name", "compression"), [("a.jsonl.xz", lzma), ("a.BZ2", bz2)])
def test_a_file_is_compressed_as_its_name_says(tmp_path, name, compression):
    cc.write_records(tmp_path / name, STATES)
    assert compression.decompress(contents(tmp_path)[name]) == TEXT.encode()
    assert list(cc.read_records(tmp_path / name)) == STATES


@pytest.mark.parametrize("name", ["a.zip", "a.jsonl.zst", "a.tar.gz", "a.TGZ", "a.lzma"])
def test_the_name_of_another_compression_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match="cannot be compressed as"):
        cc.write_records(saved(tmp_path, "old", name), STATES)
    assert contents(tmp_path) == {name: b"old"}


# user::rw-, user:1234:rw-, group::---, mask::rw-, other::---
ACCESS_LIST = struct.pack("<I" + "HHi" * 5, 2, 1, 6, -1, 2, 6, 1234, 4, 0, -1, 16, 6, -1, 32, 0, -1)


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except (AttributeError, OSError):
        pytest.skip(f"this file system has no {name}")


@pytest.mark.parametrize(
    ("name", "value"), [("user.origin", b"club"), ("system.posix_acl_access", ACCESS_LIST)]
)
def test_a_file_keeps_its_extended_attributes(tmp_path, name, value):
    set_attribute(path := saved(tmp_path, "old"), name, value)
    mode = path.stat().st_mode
    cc.write_records(path, STATES)
    assert (os.getxattr(path, name), path.stat().st_mode) == (value, mode)


def test_a_file_does_not_gain_the_access_list_of_its_folder(tmp_path):
    path = saved(tmp_path, "old")
    set_attribute(tmp_path, "system.posix_acl_default", ACCESS_LIST)
    cc.write_records(path, STATES)
    assert "system.posix_acl_access" not in os.listxattr(path)


def test_an_access_list_that_cannot_be_copied_changes_nothing(tmp_path, monkeypatch):
    set_attribute(path := saved(tmp_path, "old", "a"), "system.posix_acl_access", ACCESS_LIST)
    monkeypatch.setattr(os, "setxattr", refuse)
    with pytest.raises(PermissionError):
        cc.write_records(path, STATES)
    assert contents(tmp_path) == {"a": b"old"}


@windows_lacks("groups")
@pytest.mark.parametrize(("may_keep", "mode"), [(True, 0o664), (False, 0o644)])
def test_a_new_group_gets_no_more_rights_than_others(tmp_path, monkeypatch, may_keep, mode):
    (path := saved(tmp_path, "old", "a")).chmod(0o664)
    try:
        os.chown(path, -1, group := path.stat().st_gid + 1)
    except OSError:
        pytest.skip("this user cannot give a file to another group")
    if not may_keep:
        monkeypatch.setattr(os, "fchown", refuse)
    cc.write_records(path, STATES)
    assert (path.stat().st_gid == group, stat.S_IMODE(path.stat().st_mode)) == (may_keep, mode)
    assert contents(tmp_path) == {"a": TEXT.encode()}


def test_a_replaced_file_has_the_time_of_its_writing(tmp_path):
    os.utime(path := saved(tmp_path, "old"), (0, 0))
    cc.write_records(path, STATES)
    assert path.stat().st_mtime > 0


def test_only_a_compressed_file_imports_xopen(tmp_path):
    printed = run_python(f"""
import sys, cardcore as cc
for path in {[str(tmp_path / "a"), str(tmp_path / "a.gz")]!r}:
    cc.write_records(path, [])
    list(cc.read_records(path))
    print("xopen" in sys.modules)
""")
    assert printed.split() == ["False", "True"]


@windows_lacks("sticky folders")
def test_another_users_file_in_a_sticky_folder_is_refused_at_the_start(tmp_path, monkeypatch):
    path = saved(tmp_path, "old", "a")
    tmp_path.chmod(0o1777)
    monkeypatch.setattr(os, "geteuid", lambda: path.stat().st_uid + 1)
    states = iter(STATES)
    with pytest.raises(PermissionError, match="sticky folder"):
        cc.write_records(path, states)
    assert list(states) == STATES and contents(tmp_path) == {"a": b"old"}


def refuse(name, *_, **__):
    raise PermissionError(errno.EACCES, "Permission denied", name)


def test_a_temporary_file_that_cannot_be_renamed_is_kept_and_named(tmp_path, monkeypatch):
    path = saved(tmp_path, "old", "a")
    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(PermissionError) as caught:
        cc.write_records(path, STATES)
    [temporary] = set(tmp_path.iterdir()) - {path}
    assert str(temporary) in str(caught.value) and temporary.read_text() == TEXT


def test_a_read_only_folder_gets_the_blame(tmp_path, monkeypatch):
    path = saved(tmp_path, "old", "a")
    monkeypatch.setattr(os, "open", refuse)  # root may write to any folder
    with pytest.raises(PermissionError, match="its folder") as caught:
        cc.write_records(path, STATES)
    assert caught.value.filename == str(tmp_path.resolve())


@windows_lacks("fcntl")
def test_the_drives_cache_is_flushed_where_that_takes_a_call_of_its_own(tmp_path, monkeypatch):
    import fcntl

    calls = []
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, command: calls.append(command))
    cc.write_records(tmp_path / "a", STATES)
    assert calls == [51, 51]  # the file and its folder
