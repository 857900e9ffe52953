"""A real Mosquitto on a loopback port, with clients that publish to it and collect from it."""

import getpass
import json
import re
import shutil
import signal
import socket
import subprocess
import threading
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import paho.mqtt.client as paho  # type: ignore[import-not-found, import-untyped, unused-ignore]

from support.waiting import free_port, is_listening, wait_for

PROGRAM = shutil.which("mosquitto") or "/usr/sbin/mosquitto"


class Client:
    """An MQTT 3.1.1 or 5 client with a session. It reconnects when the broker returns."""

    def __init__(self, port: int, version: int, login: tuple[str, str] | None) -> None:
        self.messages: list[Any] = []
        self._connected = threading.Event()
        self._subscribed = threading.Event()
        name = f"test-{uuid.uuid4().hex[:12]}"
        clean_session = None if version == paho.MQTTv5 else False
        self._paho = paho.Client(name, clean_session=clean_session, protocol=version)
        self._paho.on_connect = lambda *_: self._connected.set()
        self._paho.on_subscribe = lambda *_: self._subscribed.set()
        self._paho.on_message = lambda _client, _data, message: self.messages.append(message)
        self._paho.on_socket_open = lambda _client, _data, opened: opened.setsockopt(
            socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
        )
        self._paho.reconnect_delay_set(0.05, 0.05)
        if login:
            self._paho.username_pw_set(*login)
        self._paho.connect("127.0.0.1", port)
        self._paho.loop_start()
        wait_for(self._connected.is_set, "the broker to accept a client")

    def subscribe(self, topic_filter: str, qos: int = 1) -> None:
        self._subscribed.clear()
        self._paho.subscribe(topic_filter, qos)
        wait_for(self._subscribed.is_set, f"a subscription to {topic_filter}")

    def publish(self, topic: str, payloads: Iterable[object], qos: int = 1, **options: Any) -> None:
        """Returns when the broker has them all. What is not bytes or text is sent as JSON.

        `options` are paho's: `retain` and `properties`.
        """
        sent = [
            self._paho.publish(
                topic, each if isinstance(each, bytes | str) else json.dumps(each), qos, **options
            )
            for each in payloads
        ]
        wait_for(lambda: all(each.is_published() for each in sent), f"publishing to {topic}")

    def wait(self, count: int) -> list[Any]:
        """All of paho's messages so far, in order, once there are at least `count`."""
        wait_for(lambda: len(self.messages) >= count, f"{count} messages")
        return list(self.messages)

    def rows(self, count: int = 0) -> list[Any]:
        """As `wait`, with each payload read as JSON."""
        return [json.loads(message.payload) for message in self.wait(count)]

    def close(self) -> None:
        self._paho.disconnect()
        self._paho.loop_stop()


class Broker:
    """Keeps its files in `folder`, and drops no message unless `config` sets a queue limit.

    `config` holds further lines of mosquitto.conf, which follow the listener on `port`. With
    `persistence`, sessions outlast `stop`, though not `kill`. As a context manager it is started.
    """

    def __init__(self, folder: Path, config: Iterable[str] = (), persistence: bool = False) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"tcp://127.0.0.1:{self.port}"
        self._config = folder / f"mosquitto-{self.port}.conf"
        self._log = folder / f"mosquitto-{self.port}.log"
        self._process: subprocess.Popen[bytes] | None = None
        self._clients: list[Client] = []
        lines = [
            f"user {getpass.getuser()}",  # Or else root would become a user who cannot read here.
            "allow_anonymous true",
            "max_queued_messages 0",
            "set_tcp_nodelay true",
            "log_dest stderr",
            "log_timestamp false",
            *(f"log_type {kind}" for kind in ("error", "warning", "notice", "information")),
            *(f"log_type {kind}" for kind in ("subscribe", "unsubscribe")),
            f"persistence {str(persistence).lower()}",
            f"persistence_location {folder.resolve()}/",
            f"persistence_file mosquitto-{self.port}.db",
            f"listener {self.port} 127.0.0.1",
            *config,
        ]
        self._config.write_text("\n".join(lines) + "\n")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        with self._log.open("wb") as log:
            process = subprocess.Popen(
                [PROGRAM, "-c", self._config], stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self._process = process
        wait_for(lambda: process.poll() is not None or is_listening(self.port), "mosquitto")
        if process.poll() is not None:
            raise RuntimeError(f"mosquitto did not start:\n{self.log()}")

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if self._process:
            self._process.send_signal(how)
            self._process.wait(timeout=20)
            self._process = None

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def restart(self) -> None:
        self.stop()
        self.start()

    def close(self) -> None:
        """Ends the broker and its clients."""
        while self._clients:
            self._clients.pop().close()
        self.kill()

    def log(self) -> str:
        """What the broker has logged since it last started."""
        return self._log.read_text()

    def subscribers(self, topic_filter: str) -> list[str]:
        """The client id of each subscription to the filter since the broker last started."""
        return re.findall(rf"^(\S+) [012] {re.escape(topic_filter)}$", self.log(), re.MULTILINE)

    def wait_for_subscription(self, topic_filter: str, times: int = 1) -> None:
        wait_for(
            lambda: len(self.subscribers(topic_filter)) >= times, f"a subscriber to {topic_filter}"
        )

    def client(self, version: int = paho.MQTTv311, login: tuple[str, str] | None = None) -> Client:
        """A connected client, which is closed with the broker. `version` is 4 or 5."""
        self._clients.append(Client(self.port, version, login))
        return self._clients[-1]

    def collect(self, topic_filter: str, qos: int = 1, **options: Any) -> Client:
        """A client that is subscribed. To miss nothing at a restart, it needs `persistence`."""
        client = self.client(**options)
        client.subscribe(topic_filter, qos)
        return client

    def publish(self, topic: str, payloads: Iterable[object], qos: int = 1, **options: Any) -> None:
        """As Client.publish, from a client of its own."""
        client = Client(self.port, paho.MQTTv311, None)
        try:
            client.publish(topic, payloads, qos, **options)
        finally:
            client.close()
