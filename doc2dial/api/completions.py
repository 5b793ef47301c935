"""The dialogue as OpenAI's chat completions. The sections behind a reply come in an extra field, `doc2dial`."""

import json
import time
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any
from uuid import uuid4

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response, StreamingResponse
from pydantic import BaseModel

from doc2dial.api.guard import Seen
from doc2dial.core.answer import Answer, Message
from doc2dial.core.answer_json import answer_json

router = APIRouter(prefix="/v1")

MODEL = "doc2dial"


class Part(BaseModel):
    text: str = ""


class ChatMessage(BaseModel):
    role: str
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content) if isinstance(self.content, list) else self.content or ""


class ChatRequest(BaseModel):
    """Sampling options, tools, and messages of other roles than user and assistant are ignored."""

    model: str = MODEL
    messages: list[ChatMessage]
    stream: bool | None = False
    documents: list[int | str] | None = None


@router.get("/models")
def models() -> dict[str, Any]:
    return {"object": "list", "data": [{"id": MODEL, "object": "model", "created": 0, "owned_by": MODEL}]}


@router.post("/chat/completions")
def complete(library: Seen, request: ChatRequest) -> Response:
    messages = [
        Message("user" if each.role == "user" else "assistant", each.text)
        for each in request.messages
        if each.role in ("user", "assistant")
    ]
    head = {"id": f"chatcmpl-{uuid4().hex}", "created": int(time.time()), "model": MODEL}
    if request.stream:
        drafts = library.stream(messages, request.documents)
        first = next(drafts)  # so that a refusal is an HTTP error, not a broken stream
        return StreamingResponse(_events(head, chain([first], drafts)), media_type="text/event-stream")
    answer = library.ask(messages, request.documents)
    choice = {"index": 0, "message": {"role": "assistant", "content": answer.reply}, "finish_reason": "stop"}
    return JSONResponse(head | {"object": "chat.completion", "choices": [choice], MODEL: answer_json(answer)})


def _events(head: dict[str, Any], drafts: Iterable[Answer]) -> Iterator[str]:
    """What is sent cannot be taken back, so a draft that starts afresh follows the old one after a blank line."""

    def event(delta: dict[str, str], finish: str | None = None, **extra: object) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return f"data: {json.dumps(head | {'object': 'chat.completion.chunk', 'choices': [choice]} | extra)}\n\n"

    yield event({"role": "assistant", "content": ""})
    sent = ""
    for draft in drafts:
        yield event({"content": draft.reply[len(sent) :] if draft.reply.startswith(sent) else f"\n\n{draft.reply}"})
        sent = draft.reply
    yield event({}, "stop", doc2dial=answer_json(draft))
    yield "data: [DONE]\n\n"
