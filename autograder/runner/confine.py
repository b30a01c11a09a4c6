"""Confine the current process, for good. docs/security.md says what it can then not do."""

from __future__ import annotations

import ctypes
import errno
import os
import pwd
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

import py_landlock
import pyseccomp as seccomp
from py_landlock import AccessFs

SYSTEM_FILES = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/zoneinfo"]
SYSTEM_FILES += ["/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"]

# What computing, importing, threads and files in the worker's own folder need. All else is refused:
# sockets, new processes, signals to others, tracing, shared memory, and changing owners or modes.
SYSCALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 flock
    mmap munmap mremap mprotect madvise brk mbind futex set_robust_list rseq set_tid_address
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer alarm
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 sched_yield sched_getaffinity getrandom sysinfo uname getrlimit
    getpid gettid getppid getuid geteuid getgid getegid exit exit_group
"""
PR_SET_PDEATHSIG, PR_SET_KEEPCAPS, CAP_DAC_READ_SEARCH = 1, 8, 2
CLONE_THREAD = 0x10000
F_DUPFD_CLOEXEC, TCGETS, TIOCGWINSZ, FIOCLEX, FIONCLEX = 1030, 0x5401, 0x5413, 0x5451, 0x5450


class CannotConfine(Exception):
    pass


def confine(room: Path, secrets: list[Path]) -> None:
    """Leave this process its `room`, and Python's own files to read."""
    if len(os.listdir("/proc/self/task")) > 1:
        raise CannotConfine("a thread was started before the walls were up")
    libc = ctypes.CDLL(None, use_errno=True)
    libraries = [Path(path).resolve() for path in sys.path if path.endswith("-packages")]
    libraries += [Path(sys.base_prefix, name).resolve() for name in ("lib", "lib64")]
    libraries = [path for path in libraries if path.exists()]
    landlock = _has_landlock()
    if landlock:
        _hide_files(room, libraries, secrets)
    if os.geteuid() == 0:
        # Python may lie in root's own home. Landlock then makes it safe to search any folder.
        _leave_root(libc, room, may_search=landlock and not all(map(_open_to_all, libraries)))
    if landlock and _can_read(Path(__file__)):
        raise CannotConfine("Landlock did not hide the grader's files")
    if not landlock:
        if exposed := [one for one in secrets if os.access(one, os.X_OK) or _can_read(one)]:
            raise CannotConfine(f"this kernel has no Landlock, and {exposed[0]} could be read")
        if not all(os.access(path, os.X_OK) for path in libraries):
            raise CannotConfine("this kernel has no Landlock, and only root can read this Python")
    libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    _filter_syscalls()


def _has_landlock() -> bool:
    try:
        return py_landlock.get_abi_version() > 0
    except (py_landlock.LandlockError, OSError):
        return False


def _can_read(path: Path) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY))
    except OSError:
        return False
    return True


def _open_to_all(path: Path) -> bool:
    return all(one.stat().st_mode & 0o001 for one in (path, *path.parents))


def _hide_files(room: Path, libraries: list[Path], secrets: list[Path]) -> None:
    rules = py_landlock.Landlock(strict=False)
    for root in {*libraries, *(Path(path).resolve() for path in SYSTEM_FILES)}:
        for path, access in _readable(root, secrets):
            rules.add_path_rule(path, access=access)
    rules.allow_read_write(room)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.apply()


def _readable(path: Path, secrets: list[Path]) -> Iterator[tuple[Path, AccessFs]]:
    """All of `path` but the secrets in it. Landlock can only allow, so we go around them."""
    if path in secrets or path.is_symlink() or not path.exists():
        return
    if not path.is_dir():
        yield path, AccessFs.READ_FILE
    elif any(secret.is_relative_to(path) for secret in secrets):
        yield path, AccessFs.READ_DIR
        for child in path.iterdir():
            yield from _readable(child, secrets)
    else:
        yield path, AccessFs.READ_FILE | AccessFs.READ_DIR


def _leave_root(libc: ctypes.CDLL, room: Path, may_search: bool) -> None:
    """Become a user of this worker's own."""
    taken = {user.pw_uid for user in pwd.getpwall()}
    user = next(uid for uid in range(20_000 + os.getpid() % 40_000, 2**16) if uid not in taken)
    for path in (room, *room.rglob("*")):
        os.lchown(path, user, user)
    libc.prctl(PR_SET_KEEPCAPS, 1, 0, 0, 0)
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    kept = may_search << CAP_DAC_READ_SEARCH
    header, sets = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)(kept, kept)
    if libc.capset(header, sets):
        raise CannotConfine(f"capset failed: {os.strerror(ctypes.get_errno())}")


def _filter_syscalls() -> None:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: tuple[int, ...]) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *(seccomp.Arg(*one) for one in conditions))

    for name in SYSCALLS.split():
        allow(name)
    allow("clone", (0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that libc falls back on clone
    allow("tgkill", (0, seccomp.EQ, os.getpid()))
    allow("prlimit64", (0, seccomp.EQ, 0), (2, seccomp.EQ, 0))
    allow("fcntl", (1, seccomp.LE, 7))  # not F_SETOWN, which can aim a signal at the grader
    allow("fcntl", (1, seccomp.EQ, F_DUPFD_CLOEXEC))
    for request in (TCGETS, TIOCGWINSZ, FIOCLEX, FIONCLEX):
        allow("ioctl", (1, seccomp.EQ, request))
    # Older Landlock lets a read-only open truncate a file.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, (flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, (flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    rules.load()
