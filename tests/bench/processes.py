"""The programs that are measured, and their CPU time."""

import json
import os
import shutil
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from support.waiting import free_port, is_listening, wait_for

Json = Any


def cpu_so_far(process: subprocess.Popen[bytes]) -> float:
    """User and system seconds of all its threads, from the process's CPU clock."""
    return time.clock_gettime((~process.pid << 3) | 2)


def cpu_of(command: list[Any], output: Path, **options: Any) -> float:
    """Runs a command to its end, and gives its user and system seconds, with its children's."""
    with output.open("wb") as file:
        process = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise RuntimeError(f"{command} failed")
    return usage.ru_utime + usage.ru_stime


class EKuiper:
    def __init__(self, process: subprocess.Popen[bytes], port: int) -> None:
        self.process = process
        self._url = f"http://127.0.0.1:{port}"
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, method: str, path: str, body: Json = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        with self._opener.open(
            urllib.request.Request(self._url + path, data, method=method)
        ) as reply:
            return bytes(reply.read())

    def deploy(self, ruleset: Json) -> None:
        for kind, keys in ruleset["sourceConfig"].items():
            for key, settings in keys.items():
                self.call("PUT", f"/metadata/sources/{kind}/confKeys/{key}", settings)
        for statement in ruleset["streams"]:
            self.call("POST", "/streams", {"sql": statement})
        for rule in ruleset["rules"]:
            options = {**rule.get("options", {}), "disableBufferFullDiscard": True}
            self.call("POST", "/rules", {**rule, "options": options})

    def status(self) -> dict[str, Any]:
        return dict(json.loads(self.call("GET", "/rules/r/status")))


@contextmanager
def ekuiper(program: Path, folder: Path) -> Iterator[EKuiper]:
    """A fresh daemon, on loopback alone."""
    shutil.rmtree(folder, ignore_errors=True)
    for name in ("data", "log", "etc/sources", "plugins/sources", "plugins/sinks"):
        (folder / name).mkdir(parents=True)
    for name in ("plugins/functions", "plugins/portable"):
        (folder / name).mkdir()
    port, here = free_port(), "127.0.0.1"
    basic = {"ip": here, "port": free_port(), "restIp": here, "restPort": port, "pprof": False}
    config = {
        "basic": {**basic, "fileLog": True, "timezone": "UTC", "allowExternalFileAccess": True},
        "source": {"httpServerIp": here, "httpServerPort": free_port()},
        "store": {"type": "sqlite", "extStateType": "sqlite"},
    }
    (folder / "etc/kuiper.yaml").write_text(json.dumps(config))
    for name in ("etc/mqtt_source.yaml", "etc/sources/file.yaml"):
        (folder / name).write_text("default: {}\n")
    environment = {**os.environ, "KuiperBaseKey": str(folder)}
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([program], cwd=folder, env=environment, stdout=quiet, stderr=quiet)
    try:
        wait_for(lambda: is_listening(port), "eKuiper")
        yield EKuiper(process, port)
    finally:
        process.kill()
        process.wait()
