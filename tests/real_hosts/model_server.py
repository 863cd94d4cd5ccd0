"""A scripted model on loopback that speaks Anthropic Messages, OpenAI Responses and chat completions.

`script(prompt, *steps)` says what the model does once it has seen that prompt: each request takes the next
step of the scripted prompt that comes last in it. With no step left, the model says "Done."
"""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

OUTPUT_TOKENS = 20


@dataclass(frozen=True)
class Step:
    """One reply. Wherever a step is taken, a plain string stands for `Step(text=...)`."""

    text: str = ""
    tool: str = ""
    # An object, or the source text for a tool that takes free text.
    input: dict | str | None = None
    namespace: str = ""
    # An HTTP status to fail with, for this request and every retry.
    status: int = 0
    # Send nothing until the server closes.
    hang: bool = False
    # The size of the context as reported to the host. A large one sets off automatic compaction.
    input_tokens: int = 1000


@dataclass(frozen=True)
class Request:
    """What a host sent. `"some words" in request` looks in every string of it."""

    body: dict

    @property
    def messages(self):
        return self.body.get("messages") or self.body.get("input") or []

    @property
    def text(self):
        return "\n".join(_strings(self.body))

    @property
    def tools(self):
        """The names of the tools offered."""
        # Codex sends its tools as an item of the conversation.
        offered = self.body.get("tools") or [tool for item in self.messages for tool in item.get("tools", [])]
        return [tool.get("function", tool).get("name") or tool["type"] for tool in offered]

    def __contains__(self, words):
        # OpenCode 2 gives the model a tool's error as JSON.
        return words in self.text or json.dumps(words)[1:-1] in self.text

    def __repr__(self):
        return f"<request ending {json.dumps(self.messages[-3:])[-1500:]}>"


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.closing = threading.Event()
        self._scripts = {}
        self._answered = {}
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def script(self, prompt, *steps):
        self._scripts[prompt] = [Step(text=step) if isinstance(step, str) else step for step in steps]
        self._answered[prompt] = []

    def requests_for(self, prompt):
        """The requests that were answered from this prompt's script, in order."""
        return self._answered[prompt]

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def step_for(self, request):
        self.requests.append(request)
        if _is_side_request(request):
            # OpenCode 2 takes no summary without a heading of its template.
            return Step(text="## Objective\nWork on the shop.")
        # The model's own messages quote the prompts that it gave to subagents.
        heard = [item for item in request.messages if not _is_the_models(item)]
        text = "\n".join(_strings(heard))
        prompt = max((prompt for prompt in self._scripts if prompt in text), key=text.rfind, default=None)
        if prompt is not None:
            self._answered[prompt].append(request)
        steps = self._scripts.get(prompt)
        if not steps:
            return Step(text="Done.")
        return steps[0] if steps[0].status else steps.pop(0)


def _is_side_request(request):
    """Whether the host wants a title or a summary, which takes no step of the script."""
    marks = ("title generator", "detailed summary of", "CHECKPOINT COMPACTION", "<conversation>")
    marks += ("Reply with only the title.", "<template>\n## Objective")
    start_and_end = "\n".join(_strings([request.messages[:1], request.messages[-2:]]))
    return any(mark in start_and_end for mark in marks)


def _is_the_models(item):
    return item.get("role") == "assistant" or item.get("type") in ("function_call", "custom_tool_call")


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _strings(child)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self._send_json(404, {})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        path = self.path.partition("?")[0]
        if path not in _DIALECTS:
            return self._send_json(404, {})
        step = self.server.step_for(Request(body))
        if step.hang:
            return self.server.closing.wait()
        if step.status:
            error = {"type": "invalid_request_error", "message": "scripted failure"}
            return self._send_json(step.status, {"type": "error", "error": error})
        return self._send(200, "text/event-stream", "".join(_DIALECTS[path](body["model"], step)))

    def _send_json(self, status, body):
        self._send(status, "application/json", json.dumps(body))

    def _send(self, status, content_type, text):
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def _new_id(prefix):
    return prefix + uuid.uuid4().hex[:20]


def _event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def _anthropic_messages(model, step):
    usage = {"input_tokens": step.input_tokens, "output_tokens": 1}
    message = {"id": _new_id("msg_"), "type": "message", "role": "assistant", "model": model, "content": []}
    yield _event("message_start", message={**message, "usage": usage})
    if step.tool:
        block = {"type": "tool_use", "id": _new_id("toolu_"), "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.input)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
    yield _event("content_block_start", index=0, content_block=block)
    yield _event("content_block_delta", index=0, delta=delta)
    yield _event("content_block_stop", index=0)
    stop = {"stop_reason": "tool_use" if step.tool else "end_turn"}
    yield _event("message_delta", delta=stop, usage={"output_tokens": OUTPUT_TOKENS})
    yield _event("message_stop")


def _openai_responses(_, step):
    response = {"id": _new_id("resp_")}
    call = {"name": step.tool, "call_id": _new_id("call_"), "namespace": step.namespace or None}
    if not step.tool:
        content = [{"type": "output_text", "text": step.text}]
        item = {"type": "message", "id": _new_id("msg_"), "role": "assistant", "content": content}
    elif isinstance(step.input, str):
        item = {"type": "custom_tool_call", "id": _new_id("ctc_"), "input": step.input, **call}
    else:
        item = {"type": "function_call", "id": _new_id("fc_"), "arguments": json.dumps(step.input), **call}
    usage = {"input_tokens": step.input_tokens, "output_tokens": OUTPUT_TOKENS}
    yield _event("response.created", response=response)
    yield _event("response.output_item.done", item=item)
    yield _event("response.completed", response={**response, "usage": _with_total(usage)})


def _chat_completions(model, step):
    chunk = {"id": _new_id("chatcmpl-"), "object": "chat.completion.chunk", "created": 1, "model": model}
    function = {"name": step.tool, "arguments": json.dumps(step.input)}
    call = {"index": 0, "id": _new_id("call_"), "type": "function", "function": function}
    delta = {"role": "assistant", **({"tool_calls": [call]} if step.tool else {"content": step.text})}
    finish = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if step.tool else "stop"}
    usage = {"prompt_tokens": step.input_tokens, "completion_tokens": OUTPUT_TOKENS}
    yield f"data: {json.dumps({**chunk, 'choices': [{'index': 0, 'delta': delta}]})}\n\n"
    yield f"data: {json.dumps({**chunk, 'choices': [finish], 'usage': _with_total(usage)})}\n\n"
    yield "data: [DONE]\n\n"


def _with_total(usage):
    return {**usage, "total_tokens": sum(usage.values())}


_DIALECTS = {
    "/v1/messages": _anthropic_messages,
    "/v1/responses": _openai_responses,
    "/v1/chat/completions": _chat_completions,
}
