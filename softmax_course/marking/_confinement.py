"""Keep a student's code to its own folder and the installed software, and off the network.

Linux's Landlock holds against any code. The audit hook, on every system, stops only what goes
through Python's own functions, and says why.
"""

import ctypes
import errno
import os
import site
import struct
import sys
import sysconfig
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from softmax_course.language import tr
from softmax_course.shipped import CODE, DATA, EXERCISES

_SYSTEM = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share /etc/ld.so.cache
/etc/localtime /etc/mime.types /dev/urandom /proc/self /proc/cpuinfo /proc/meminfo
/sys/devices/system/cpu /System/Library /Library/Fonts""".split()

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF, _NO_NEW_PRIVILEGES = 444, 445, 446, 38
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER = 1, 2, 4, 8
_MAKE_DEVICES = 1 << 6 | 1 << 11

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Audit events. Each that changes a file has so many paths for its first arguments.
_CHANGES = {"os.rename": 2, "os.link": 2, "os.symlink": 2, "shutil.rmtree": 1, "sqlite3.connect": 1}
for _name in "mkdir remove rmdir truncate chmod chown chflags utime setxattr removexattr".split():
    _CHANGES[f"os.{_name}"] = 1
_READS = {"open", "os.listdir", "os.scandir"}
_REACHES_OUT = (
    *("socket.bind", "socket.connect", "socket.send", "socket.getaddr", "socket.gethostby"),
    *("subprocess.", "os.system", "os.exec", "os.fork", "os.spawn", "os.posix_spawn", "os.kill"),
    *("os.startfile", "_winapi.CreateProcess"),
)


def protection() -> str:
    """One line that says what is in force on this machine."""
    files, network, _ = _rights()
    if not files:
        return "Protection: an audit hook only. It stops accidents, but no student who means harm."
    rest = "or connect." if network else "but on this kernel only the hook guards the network."
    return f"Protection: Landlock and an audit hook. Students' code cannot reach your files, {rest}"


def confine(folder: Path) -> None:
    """For good, and for the threads that start later."""
    if _rights()[0]:
        _landlock(folder, software())
    _hook(folder, software())


@cache
def software() -> set[Path]:
    """Not an environment's or a clone's whole folder, in which a teacher may keep anything."""
    places = [*map(sysconfig.get_path, ("stdlib", "platstdlib")), *site.getsitepackages()]
    places += [entry for entry in sys.path if entry.endswith("-packages")]
    libraries = ("lib", "lib64", "DLLs", "Library")
    places += [os.path.join(p, name) for p in (sys.prefix, sys.base_prefix) for name in libraries]
    found = {Path(place).resolve() for place in places + _SYSTEM} | {*CODE, DATA, EXERCISES}
    return set(filter(os.path.exists, found - {Path(sys.prefix).resolve()}))


def _call(number: int, *arguments: int | bytes) -> int:
    passed = [ctypes.c_long(a) if isinstance(a, int) else a for a in (number, *arguments)]
    if (result := int(ctypes.CDLL(None, use_errno=True).syscall(*passed))) < 0:
        raise OSError(ctypes.get_errno(), "Landlock refused a call")
    return result


@cache
def _rights() -> tuple[int, ...]:
    """Every right that this kernel can withhold: over files, the network and other processes."""
    known = [0, 0, 0]
    for kind in range(3) if sys.platform == "linux" else ():
        for bit in range(32):
            asked = struct.pack("=3Q", *(1 << bit if each == kind else 0 for each in range(3)))
            with suppress(OSError):
                os.close(_call(_CREATE_RULESET, asked, len(asked), 0))
                known[kind] |= 1 << bit
    return tuple(known)


def _landlock(folder: Path, readable: set[Path]) -> None:
    assert sys.platform == "linux"
    withheld = struct.pack("=3Q", *_rights())
    ruleset = _call(_CREATE_RULESET, withheld, len(withheld), 0)
    rules = {path: _READ_FILE | (_READ_FOLDER if path.is_dir() else 0) for path in readable}
    rules[Path(os.devnull)] = _READ_FILE | _WRITE_FILE
    rules[folder] = _rights()[0] & ~(_EXECUTE | _MAKE_DEVICES)
    for path, rights in rules.items():
        place = os.open(path, os.O_PATH)
        _call(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, place), 0)
        os.close(place)
    ctypes.CDLL(None).prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    _call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _hook(folder: Path, readable: set[Path]) -> None:
    def spelt(path: Any) -> str:
        return os.path.join(os.path.normcase(os.path.realpath(os.fsdecode(path))), "")

    own = (spelt(folder), spelt(os.devnull))
    allowed = (*own, *map(spelt, readable))

    def require(path: Any, places: tuple[str, ...]) -> None:
        if path is not None and not isinstance(path, int) and not spelt(path).startswith(places):
            text = tr("Marking keeps the code to its own folder, and refused")
            raise PermissionError(errno.EACCES, text, os.fsdecode(path))

    def refuse(*_: object) -> None:
        raise PermissionError(tr("Marking allows no connection and no other program."))

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _READS:
            require(arguments[0], own if event == "open" and arguments[2] & _WRITING else allowed)
        elif event in _CHANGES:
            for path in arguments[: _CHANGES[event]]:
                require(path, own)
        elif event.startswith(_REACHES_OUT):
            refuse()

    with suppress(ImportError):  # multiprocessing starts programs with this, which has no event
        vars(__import__("_posixsubprocess"))["fork_exec"] = refuse
    sys.addaudithook(hook)
