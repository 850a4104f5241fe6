"""A scripted editor for the language server's tests and benchmark."""

import json
import os
import select
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

Message = dict[str, Any]

TIMEOUT_SECONDS = 120
CAPABILITIES: Message = {
    "window": {"workDoneProgress": True},
    "textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}},
}


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Client:
    """Starts a server. Leaving the `with` block closes its input, which must end it."""

    def __init__(self, command: Sequence[str | Path], cwd: Path, env: Mapping[str, str] | None = None) -> None:
        self.process = subprocess.Popen(
            command, cwd=cwd, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.unread = b""
        self.last_id = 0
        self.versions: dict[Path, int] = {}
        self.received: list[Message] = []
        self.published: dict[str, Message] = {}  # the latest publishDiagnostics for each URI

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.input.close()
        try:
            self.process.wait(TIMEOUT_SECONDS)
        finally:
            self.process.kill()
            self.output.close()

    def send_bytes(self, data: bytes) -> None:
        while data:
            data = data[self.input.write(data) :]

    def send(self, **message: Any) -> None:
        self.send_bytes(frame(json.dumps({"jsonrpc": "2.0", **message}).encode()))

    def read_more(self, deadline: float) -> None:
        if not select.select([self.output], [], [], max(0, deadline - time.monotonic()))[0]:
            raise TimeoutError(f"the server's last messages were {self.received[-3:]}")
        data = os.read(self.output.fileno(), 1 << 16)
        if not data:
            raise EOFError(f"the server ended with status {self.process.wait()}")
        self.unread += data

    def receive(self, deadline: float) -> Message:
        while b"\r\n\r\n" not in self.unread:
            self.read_more(deadline)
        header, self.unread = self.unread.split(b"\r\n\r\n", 1)
        length = int(header.removeprefix(b"Content-Length: "))
        while len(self.unread) < length:
            self.read_more(deadline)
        message: Message = json.loads(self.unread[:length].decode())
        self.unread = self.unread[length:]
        self.received.append(message)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        elif message.get("method") == "window/workDoneProgress/create":
            self.send(id=message["id"], result=None)
        return message

    def wait_until(self, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not holds():
            self.receive(deadline)

    def response(self) -> Message:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while "method" in (message := self.receive(deadline)):
            pass
        return message

    def request(self, method: str, params: Any = None) -> Message:
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        response = self.response()
        assert response["id"] == self.last_id, response
        return response

    def initialize(self, capabilities: Message = CAPABILITIES) -> Message:
        """Gives the server's capabilities."""
        response = self.request("initialize", {"processId": None, "rootUri": None, "capabilities": capabilities})
        self.send(method="initialized", params={})
        offered: Message = response["result"]["capabilities"]
        return offered

    def notify_about(self, path: Path, event: str, document: Message | None = None, **params: Any) -> None:
        params["textDocument"] = {"uri": path.as_uri(), **(document or {})}
        self.send(method=f"textDocument/{event}", params=params)

    def next_version(self, path: Path) -> Message:
        self.versions[path] = self.versions.get(path, 0) + 1
        return {"version": self.versions[path]}

    def wait_for_version(self, path: Path) -> None:
        self.wait_until(lambda: self.published.get(path.as_uri(), {}).get("version") == self.versions[path])

    def open(self, path: Path, text: str | None = None) -> None:
        """Like `change`, this returns once the document's diagnostics have come."""
        text = path.read_bytes().decode() if text is None else text
        self.notify_about(path, "didOpen", {"languageId": "cpp", "text": text, **self.next_version(path)})
        self.wait_for_version(path)

    def change(self, path: Path, text: str, **event: Any) -> None:
        self.notify_about(path, "didChange", self.next_version(path), contentChanges=[{"text": text, **event}])
        self.wait_for_version(path)

    def diagnostics(self, path: Path) -> list[Message]:
        """The latest that have come."""
        diagnostics: list[Message] = self.published.get(path.as_uri(), {}).get("diagnostics", [])
        return diagnostics

    def catch_up(self) -> None:
        """Reads the rest of what the last analysis published: the answer to any request follows that."""
        self.request("$/nothing")

    def actions(self, path: Path, line: int, **context: Any) -> list[Message]:
        position = {"line": line, "character": 0}
        params = {
            "textDocument": {"uri": path.as_uri()},
            "range": {"start": position, "end": position},
            "context": {"diagnostics": [], **context},
        }
        actions: list[Message] = self.request("textDocument/codeAction", params)["result"]
        return actions
