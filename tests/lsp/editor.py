"""An editor's side of LSP, as plain JSON over the pipes of a real `whereat lsp`."""

import itertools
import json
import subprocess
import sys
import threading

from tests.harness import wait_until

CAPABILITIES = {
    "window": {"workDoneProgress": True},
    "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}},
}


def folder(path):
    return {"uri": path.as_uri(), "name": path.name}


def place(location):
    """A location as `(file name, line, character)`."""
    start = location.get("selectionRange", location["range"])["start"]
    return location["uri"].rpartition("/")[2], start["line"], start["character"]


class Editor:
    def __init__(
        self, daemon, *folders, encoding="utf-16", options=None, capabilities=CAPABILITIES, flags=()
    ):
        """With no folders, it leaves `initialize` to the test."""
        self.received = []
        self._ids = itertools.count(1)
        command = [sys.executable, "-P", "-m", "whereat", "lsp", *flags]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=daemon.env
        )
        threading.Thread(target=self._read, daemon=True).start()
        if not folders:
            return
        self.top = folders[0]
        self.capabilities = self.request(
            "initialize",
            capabilities=capabilities | {"general": {"positionEncodings": [encoding]}},
            workspaceFolders=[folder(path) for path in folders],
            initializationOptions=options,
        )["capabilities"]
        self._write({"method": "initialized", "params": {}})

    def notify(self, method, **params):
        self._write({"method": method, "params": params or None})

    def send(self, method, **params):
        number = next(self._ids)
        self._write({"id": number, "method": method, "params": params or None})
        return number

    def reply(self, number):
        return wait_until(lambda: [m for m in self.received if m.get("id") == number and "method" not in m])[
            0
        ]

    def request(self, method, **params):
        reply = self.reply(self.send(method, **params))
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def told(self, method):
        return [message["params"] for message in self.received if message.get("method") == method]

    def status(self):
        return [{}, *self.told("whereat/didChangeStatus")][-1]

    def document(self, name):
        return {"uri": (self.top / name).as_uri()}

    def open(self, name, text=None, language="python"):
        text = (self.top / name).read_text() if text is None else text
        item = self.document(name) | {"languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=item)

    def change(self, name, text):
        document = self.document(name) | {"version": 2}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def position(self, name, line, character):
        return {"textDocument": self.document(name), "position": {"line": line, "character": character}}

    def at(self, request, *where, **params):
        return self.request(f"textDocument/{request}", **self.position(*where), **params)

    def references(self, *where, declaration=False):
        found = self.at("references", *where, context={"includeDeclaration": declaration})
        return sorted(map(place, found or []))

    def symbols(self, query):
        return self.request("workspace/symbol", query=query)

    def names(self, query):
        return [symbol["name"] for symbol in self.symbols(query)]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.stdin.close()
        self.process.wait()

    def _write(self, message):
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _read(self):
        with self.process.stdout as output:
            while header := output.readline():
                while output.readline().strip():
                    pass
                message = json.loads(output.read(int(header.split(b":")[1])))
                if "method" in message and "id" in message and not self.process.stdin.closed:
                    self._write({"id": message["id"], "result": None})
                self.received.append(message)
