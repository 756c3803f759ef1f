"""Stands for Spec Kitty. Takes a JSON command a line, and answers each with a line."""

import json
import msvcrt
import os
import platform
import sys

import filelock

releases = []


def lock_with_filelock(path):
    lock = filelock.FileLock(path)
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        return "busy"
    releases.append(lock.release)
    return "held"


def lock_with_msvcrt(path):
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT)
    try:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    except PermissionError:
        os.close(descriptor)
        return "busy"
    releases.append(lambda: os.close(descriptor))
    releases.append(lambda: msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1))
    return "held"


def open_file(path):
    releases.append(open(path, "rb").close)
    return "held"


def release():
    while releases:
        releases.pop()()
    return "released"


COMMANDS = {
    "filelock": lock_with_filelock,
    "msvcrt": lock_with_msvcrt,
    "open": open_file,
    "release": release,
    "versions": lambda: f"Python {platform.python_version()}, filelock {filelock.__version__}",
}

for line in sys.stdin:
    name, *args = json.loads(line)
    print(COMMANDS[name](*args), flush=True)
