"""Times one run of a command, or of a desktop program from launch until it stops working."""
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

POLL_S = 0.01
QUIET_S = 1.5
BUSY_SHARE = 0.1
BUSY_WINDOW = 10  # polls
LIMIT_S = 600


class Result(NamedTuple):
    seconds: float
    megabytes: float


def time_command(command: list[str]) -> Result:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise RuntimeError(f"{' '.join(command)} ended with status {child.returncode}")
    return Result(seconds, usage.ru_maxrss / 1024)


@contextmanager
def running(command: list[str], environment: dict[str, str]) -> Iterator[subprocess.Popen[str]]:
    child = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True,
                             stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        yield child
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGTERM)
        child.communicate()


def sample_session(session: int, running_ns: dict[str, int]) -> float:
    """Updates the time that each thread has run, and returns the session's resident megabytes."""
    pages = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getsid(int(process.name)) == session:
                pages += int((process / "statm").read_text().split()[1])
                for task in (process / "task").iterdir():
                    running_ns[task.name] = int((task / "schedstat").read_text().split()[0])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def watch(program: subprocess.Popen[str], start: float) -> Result:
    running_ns: dict[str, int] = {}
    history = [(start, 0)]
    busy_at, peak = start, 0.0
    while (now := time.perf_counter()) - busy_at < QUIET_S:
        if program.poll() is not None or now - start > LIMIT_S:
            raise RuntimeError(f"{program.args!r} ended or never came to rest")
        peak = max(peak, sample_session(program.pid, running_ns))
        used = sum(running_ns.values())
        then, used_then = history[max(0, len(history) - BUSY_WINDOW)]
        if used > history[-1][1] and used - used_then > BUSY_SHARE * (now - then) * 1e9:
            busy_at = now
        history.append((now, used))
        time.sleep(POLL_S)
    return Result(busy_at - start, peak)


def first_line(server: subprocess.Popen[str]) -> str:
    assert server.stdout is not None
    line: str = server.stdout.readline()
    return line.strip()


def time_window(command: list[str]) -> Result:
    """The program gets an X server, a session bus and a home folder that are all new."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home, "XDG_RUNTIME_DIR": home,
                       "LANG": "C.UTF-8", "PERF_BUILDID_DIR": os.environ["PERF_BUILDID_DIR"]}
        screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24"]
        with running(screen, environment) as server:
            environment["DISPLAY"] = ":" + first_line(server)
            with running(["dbus-daemon", "--session", "--print-address"], environment) as bus:
                environment["DBUS_SESSION_BUS_ADDRESS"] = first_line(bus)
                start = time.perf_counter()
                with running(command, environment) as program:
                    return watch(program, start)
