"""Runs a real coding agent against a stand-in for its model, in a network namespace that has only loopback.

    unshare --net python stand_in.py < JOB

The job is JSON: `command`, `env`, and the `tool` and `arguments` to ask for. The stand-in asks for that tool
once, if it is on offer, and then ends its turn. All that the model was sent is printed, as JSON.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Nothing else listens in a new namespace.
PORT = 8080
URL = f"http://127.0.0.1:{PORT}"
_GET_FLAGS, _SET_FLAGS, _UP = 0x8913, 0x8914, 1


def offered(request):
    """Each tool as `(namespace, declaration)`. Codex puts those of one server in a namespace."""
    for tool in request.get("tools", []):
        yield from ((tool["name"], each) for each in tool["tools"]) if "tools" in tool else [(None, tool)]


def results(request):
    """The texts that the model is shown as the results of its calls."""
    blocks = [b for m in request.get("messages", []) if isinstance(m["content"], list) for b in m["content"]]
    shown = [block["content"] for block in blocks if block["type"] == "tool_result"]
    shown += [item["output"] for item in request.get("input", []) if item["type"] == "function_call_output"]
    return [
        each if isinstance(each, str) else "\n".join(part.get("text", "") for part in each) for each in shown
    ]


def _anthropic_events(call):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": call["call_id"] if call else "last",
        "type": "message",
        "role": "assistant",
        "model": "stand-in",
        "content": [],
    }
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": call["call_id"], "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": call["arguments"]}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use" if call else "end_turn"},
        "usage": usage,
    }
    yield {"type": "message_stop"}


def _responses_events(call):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if call:
        item = {"type": "function_call", **call}
    yield {"type": "response.created", "response": {"id": "r"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": "r"}}


def _next_call(job, request, asked):
    """Claude Code keeps MCP tools behind a search of its own, so the model may have to ask for that first."""
    wanted = {job["tool"]: job["arguments"], "ToolSearch": {"query": "select:mcp__whereat__" + job["tool"]}}
    for name, arguments in wanted.items():
        for namespace, tool in offered(request):
            if tool.get("name", "").endswith(name) and not {name, job["tool"]} & asked:
                asked.add(name)
                call = {"name": tool["name"], "namespace": namespace, "arguments": json.dumps(arguments)}
                return {"call_id": f"call_{len(asked)}", **call}
    return None


def _model(job, requests):
    asked = set()

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request)
            call = _next_call(job, request, asked)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in (_anthropic_events if "messages" in request else _responses_events)(call):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    return ThreadingHTTPServer(("127.0.0.1", PORT), Model)


def _raise_loopback():
    with socket.socket() as handle:
        for _, name in socket.if_nameindex():
            answer = fcntl.ioctl(handle, _GET_FLAGS, struct.pack("16sH22x", name.encode(), 0))
            assert not struct.unpack("16sH22x", answer)[1] & _UP, "this is no new network namespace"
        fcntl.ioctl(handle, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def main():
    job, requests = json.load(sys.stdin), []
    _raise_loopback()
    threading.Thread(target=_model(job, requests).serve_forever, daemon=True).start()
    done = subprocess.run(
        job["command"], env=job["env"], stdin=subprocess.DEVNULL, stdout=sys.stderr, timeout=120
    )
    json.dump(requests, sys.stdout)
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
