"""A TCP link between two loopback ports, which fails on request."""

import asyncio
import contextlib
import threading
from collections.abc import Coroutine
from typing import Any, Self

from support.waiting import free_port


class _Connection:
    def __init__(self, silent: bool) -> None:
        self.silent = silent
        self.ends: list[asyncio.StreamWriter] = []

    def cut(self) -> None:
        for end in self.ends:
            end.transport.abort()


class Proxy:
    """Forwards `port` to `target_port`, holding everything for `delay` seconds each way.

    It listens from the start. Close it, or use it as a context manager.
    """

    def __init__(self, target_port: int, delay: float = 0.0) -> None:
        self.port = free_port()
        self.url = f"tcp://127.0.0.1:{self.port}"
        self.accepted = 0
        self._target_port = target_port
        self._delay = delay
        self._silent = False
        self._connections: set[_Connection] = set()
        self._server: asyncio.Server | None = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.restore()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def cut(self) -> None:
        """Closes the open connections, losing what is on its way. New ones work."""
        self._run(self._cut())

    def refuse(self) -> None:
        """Cuts, and refuses new connections until `restore`."""
        self._run(self._refuse())

    def go_silent(self) -> None:
        """Open connections, and those made before `restore`, swallow everything for good."""
        self._run(self._go_silent())

    def restore(self) -> None:
        """New connections work again."""
        self._run(self._restore())

    def close(self) -> None:
        self._run(self._finish())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, step: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(step, self._loop).result()

    async def _cut(self) -> None:
        while self._connections:
            self._connections.pop().cut()

    async def _refuse(self) -> None:
        if self._server:
            self._server.close()
            self._server = None
        await self._cut()

    async def _go_silent(self) -> None:
        self._silent = True
        for connection in self._connections:
            connection.silent = True

    async def _restore(self) -> None:
        self._silent = False
        if not self._server:
            self._server = await asyncio.start_server(self._serve, "127.0.0.1", self.port)

    async def _finish(self) -> None:
        await self._refuse()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        await asyncio.gather(*others, return_exceptions=True)

    async def _serve(self, near: asyncio.StreamReader, to_near: asyncio.StreamWriter) -> None:
        self.accepted += 1
        connection = _Connection(self._silent)
        connection.ends.append(to_near)
        self._connections.add(connection)
        with contextlib.suppress(OSError):
            far, to_far = await asyncio.open_connection("127.0.0.1", self._target_port)
            connection.ends.append(to_far)
            if connection in self._connections:
                await asyncio.gather(
                    self._forward(connection, near, to_far), self._forward(connection, far, to_near)
                )
        connection.cut()
        self._connections.discard(connection)

    async def _forward(
        self, connection: _Connection, source: asyncio.StreamReader, target: asyncio.StreamWriter
    ) -> None:
        on_its_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def take() -> None:
            with contextlib.suppress(OSError):
                while data := await source.read(1 << 16):
                    on_its_way.put_nowait((self._loop.time() + self._delay, data))
            on_its_way.put_nowait((self._loop.time() + self._delay, b""))

        async def give() -> None:
            while True:
                due, data = await on_its_way.get()
                await asyncio.sleep(due - self._loop.time())
                if not data:
                    break
                if not connection.silent and not target.is_closing():
                    target.write(data)
            if not connection.silent:
                target.close()

        await asyncio.gather(take(), give())
