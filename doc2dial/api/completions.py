"""The dialogue as OpenAI's chat completions. The sections behind a reply come in an extra field, `doc2dial`."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Literal, Self
from uuid import uuid4

from fastapi import APIRouter
from fastapi.responses import Response, StreamingResponse
from pydantic import BaseModel

from doc2dial.api.errors import ChatError, documented
from doc2dial.api.guard import Seen
from doc2dial.core.answer import Answer, Message
from doc2dial.core.answer_json import AnswerJson, answer_json
from doc2dial.core.errors import NotFoundError
from doc2dial.core.text import WORD
from doc2dial.library import Filter

router = APIRouter(prefix="/v1", responses=documented(ChatError))

MODEL = "doc2dial"


class Part(BaseModel):
    text: str = ""


class ChatMessage(BaseModel):
    role: str
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content) if isinstance(self.content, list) else self.content or ""


class StreamOptions(BaseModel):
    include_usage: bool | None = False


class ChatRequest(BaseModel):
    """Sampling options, tools, and messages of other roles than user and assistant are ignored."""

    model: str = MODEL
    messages: list[ChatMessage]
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    documents: list[int | str] | None = None
    filter: Filter = Filter()


class Model(BaseModel):
    id: str = MODEL
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = MODEL


class ModelList(BaseModel):
    object: Literal["list"] = "list"
    data: list[Model]


class Usage(BaseModel):
    """A token here is a word or a Chinese character."""

    prompt_tokens: int
    completion_tokens: int
    total_tokens: int

    @classmethod
    def of(cls, messages: Sequence[Message], answer: Answer) -> Self:
        prompt = sum(len(WORD.findall(each.content)) for each in messages)
        completion = len(WORD.findall(answer.reply))
        return cls(prompt_tokens=prompt, completion_tokens=completion, total_tokens=prompt + completion)


class Choice(BaseModel):
    index: int = 0
    message: Message
    finish_reason: Literal["stop"] = "stop"


class Completion(BaseModel):
    id: str
    object: Literal["chat.completion"] = "chat.completion"
    created: int
    model: str = MODEL
    choices: list[Choice]
    usage: Usage
    doc2dial: AnswerJson


class ChunkChoice(BaseModel):
    index: int = 0
    delta: dict[Literal["role", "content"], str]
    finish_reason: Literal["stop"] | None = None


class Chunk(BaseModel):
    """One server-sent event of a stream. The one that finishes has `doc2dial`, and `usage` follows if asked for."""

    id: str
    object: Literal["chat.completion.chunk"] = "chat.completion.chunk"
    created: int
    model: str = MODEL
    choices: list[ChunkChoice]
    usage: Usage | None = None
    doc2dial: AnswerJson | None = None


@router.get("/models")
def models() -> ModelList:
    """List the one model."""
    return ModelList(data=[Model()])


@router.get("/models/{model}")
def model(model: str) -> Model:
    """Describe the model `doc2dial`."""
    if model != MODEL:
        raise NotFoundError(f"There is no model {model}. The only one is {MODEL}.")
    return Model()


@router.post("/chat/completions", response_model=Completion | Chunk)
def complete(library: Seen, request: ChatRequest) -> Completion | Response:
    """Answer the last message. With `stream`, the reply is a text/event-stream of chunks."""
    messages = [
        Message("user" if each.role == "user" else "assistant", each.text)
        for each in request.messages
        if each.role in ("user", "assistant")
    ]
    name, now = f"chatcmpl-{uuid4().hex}", int(time.time())
    within = library.narrowed(request.documents, request.filter)
    if request.stream:
        drafts = library.stream(messages, within)
        first = next(drafts)  # so that a refusal is an HTTP error, not a broken stream
        counted = messages if request.stream_options and request.stream_options.include_usage else None
        chunks = _chunks(Chunk(id=name, created=now, choices=[]), chain([first], drafts), counted)
        events = chain((f"data: {chunk.model_dump_json()}\n\n" for chunk in chunks), ["data: [DONE]\n\n"])
        return StreamingResponse(events, media_type="text/event-stream")
    answer = library.ask(messages, within)
    choices = [Choice(message=Message("assistant", answer.reply))]
    return Completion(
        id=name, created=now, choices=choices, usage=Usage.of(messages, answer), doc2dial=answer_json(answer)
    )


def _chunks(blank: Chunk, drafts: Iterable[Answer], counted: Sequence[Message] | None) -> Iterator[Chunk]:
    """What is sent cannot be taken back, so a draft that starts afresh follows the old one after a blank line."""

    def chunk(choice: ChunkChoice, **extra: object) -> Chunk:
        return blank.model_copy(update={"choices": [choice], **extra})

    yield chunk(ChunkChoice(delta={"role": "assistant", "content": ""}))
    sent = ""
    for draft in drafts:
        added = draft.reply[len(sent) :] if draft.reply.startswith(sent) else f"\n\n{draft.reply}"
        yield chunk(ChunkChoice(delta={"content": added}))
        sent = draft.reply
    yield chunk(ChunkChoice(delta={}, finish_reason="stop"), doc2dial=answer_json(draft))
    if counted:
        yield blank.model_copy(update={"usage": Usage.of(counted, draft)})
