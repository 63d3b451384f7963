"""A full disk, a closed pipe or a kill, during `compile` and `check --fix`. strace picks the moment."""

import os
import resource
import signal
import subprocess

import pytest

from tests.audit.guardfiles import guardfile, tool

FIXABLE = guardfile(tool("SELECT id FROM orders", "max-rows 5"))
COMMANDS = {"app.manifest": ["compile", "app.mcp.kdl", "-o", "app.manifest"], "app.mcp.kdl": ["check", "--fix"]}
ROOM = 40
RENAME = "/^rename"


class Rewrite:
    """A command that replaces one file."""

    def __init__(self, folder, name):
        self.folder, self.name, self.draft = folder, name, name + ".guardc-tmp"
        self.command = [folder.guardc, *COMMANDS[name]]
        self.restore()
        self.old = self.files()
        self.run()
        self.new = self.files()
        assert self.new[name] != self.old[name]
        self.restore()

    def restore(self):
        self.folder.write("app.mcp.kdl", FIXABLE)
        self.folder.write("app.manifest", "old")

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.path.iterdir()}

    def run(self, *wrapper, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.run([*wrapper, *self.command], cwd=self.folder.path, text=True, **streams | options)

    def run_with_fault(self, call, fault, **options):
        strace = ["strace", "--follow-forks", "--output=/dev/null", f"--inject={call}:{fault}",
                  f"--trace-path={self.folder.path.resolve() / self.draft}"]
        # LeakSanitizer cannot run under a tracer.
        return self.run(*strace, env=os.environ | {"LSAN_OPTIONS": "detect_leaks=0"}, **options)


@pytest.fixture(params=COMMANDS, ids=["compile", "fix"])
def rewrite(request, folder):
    return Rewrite(folder, request.param)


def leave_little_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (ROOM, ROOM))


def test_running_out_of_room_in_mid_write(rewrite):
    run = rewrite.run(preexec_fn=leave_little_room)
    assert run.returncode == 2 and f"{rewrite.name}: File too large" in run.stderr
    assert rewrite.files() == rewrite.old


@pytest.mark.parametrize("call", ["openat", "write", "fsync", RENAME])
def test_a_full_disk_at_each_step(rewrite, call):
    run = rewrite.run_with_fault(call, "error=ENOSPC")
    assert run.returncode == 2 and f"{rewrite.name}: No space left" in run.stderr
    assert rewrite.files() == rewrite.old


def test_a_kill_in_mid_write(rewrite):
    run = rewrite.run_with_fault("write", "signal=KILL:when=2", preexec_fn=leave_little_room)
    assert run.returncode == -signal.SIGKILL
    assert rewrite.files() == rewrite.old | {rewrite.draft: rewrite.new[rewrite.name][:ROOM]}


def test_kills_leave_one_draft_at_most_and_the_next_run_none(rewrite):
    for call in ("flock", "write", "fsync", RENAME):
        assert rewrite.run_with_fault(call, "signal=KILL").returncode == -signal.SIGKILL
        files = rewrite.files()
        del files[rewrite.draft]
        assert files == rewrite.old
    assert rewrite.run().returncode == 0
    assert rewrite.files() == rewrite.new


def test_a_closed_pipe_fails_the_command_after_a_whole_write(rewrite):
    reader, writer = os.pipe()
    os.close(reader)
    run = rewrite.run(stdout=writer, stderr=writer)
    os.close(writer)
    assert run.returncode == 2
    assert rewrite.files() == rewrite.new


def test_runs_at_the_same_time_take_turns(rewrite):
    runs = [subprocess.Popen(rewrite.command, cwd=rewrite.folder.path, stdout=subprocess.DEVNULL) for _ in range(8)]
    assert [run.wait() for run in runs] == [0] * 8
    assert rewrite.files() == rewrite.new


def test_a_link_in_the_drafts_place_is_not_followed(rewrite):
    (rewrite.folder.path / rewrite.draft).symlink_to(rewrite.name)
    run = rewrite.run()
    assert run.returncode == 2 and f"{rewrite.draft} is in the way" in run.stderr
    assert rewrite.folder.read(rewrite.name) == rewrite.old[rewrite.name]
