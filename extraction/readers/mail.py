"""A saved e-mail: its subject, who wrote to whom and when, its text, and a section for each attachment."""

from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from mimetypes import guess_extension
from typing import cast

from doc2dial.core.blocks import Block, Kind, Metadata, Reading, Style
from doc2dial.core.errors import Doc2DialError, NoTextError, UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.core.text import encodable
from doc2dial.extraction.readers import can_read
from doc2dial.extraction.readers.embedded import below, embedded_blocks, picture_text
from doc2dial.extraction.readers.flow import decode, paragraph
from doc2dial.extraction.readers.html import html_blocks
from doc2dial.extraction.readers.text import paragraphs

_SHOWN_HEADERS = ("From", "To", "Cc", "Date")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "us-ascii": None}  # what mailers mean by these


def read_eml(name: str, data: bytes, limits: Limits) -> Reading:
    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)
    if not any(header in message for header in (*_SHOWN_HEADERS, "Subject", "Content-Type")):
        raise UnreadableFileError("This is not an e-mail message. Save the message again, as .eml.")
    subject = _header(message, "Subject")
    lines = [f"{header}: {_header(message, header)}" for header in _SHOWN_HEADERS if header in message]
    blocks = [_line(subject, Kind.TITLE), *map(_line, lines)]
    parts = list(_parts(message))
    for part in sorted(parts, key=lambda part: not _is_body(part)):
        blocks += _body(part, limits) if _is_body(part) else _attachment(part, limits)
    return Reading(name, tuple(block for block in blocks if block.text), metadata=Metadata(subject))


def _header(message: EmailMessage, name: str) -> str:
    return encodable(" ".join(str(message.get(name, "")).split()))


def _line(text: str, kind: Kind = Kind.TEXT) -> Block:
    return paragraph([(text, Style())], kind)


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """Yield the parts that a mail program shows. Of several versions of the text, it shows the last that it can."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield from [part] * (part.get_content_type() not in _SIGNATURES)
        return
    children = cast(list[EmailMessage], list(part.iter_parts()))
    if part.get_content_subtype() == "alternative":
        children = [child for child in children if child.is_multipart() or _is_body(child)][-1:]
    for child in children:
        yield from _parts(child)


def _is_body(part: EmailMessage) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not part.is_attachment() and not part.get_filename()


def _content(part: EmailMessage) -> bytes:
    if part.is_multipart():  # a forwarded message
        return b"".join(inner.as_bytes() for inner in cast(list[EmailMessage], part.get_payload()))
    return cast(bytes, part.get_payload(decode=True) or b"")


def _body(part: EmailMessage, limits: Limits) -> list[Block]:
    charset = _WIDER.get(declared := part.get_content_charset(""), declared)
    try:
        text = _content(part).decode(charset or "ascii")
    except (LookupError, ValueError):
        text = decode(_content(part), limits)
    if part.get_content_subtype() == "plain":
        return [_line(each) for each in paragraphs(text)]
    blocks = html_blocks(text, limits)
    return [replace(block, kind=Kind.TEXT) if block.kind is Kind.TITLE else block for block in blocks]


def _attachment(part: EmailMessage, limits: Limits) -> list[Block]:
    """An attachment that cannot be read is named, with the reason. A picture counts only if it looks like text."""
    suffix = guess_extension(part.get_content_type()) or ""
    name = encodable(" ".join((part.get_filename() or f"attachment{suffix}").split()))
    try:
        if part.get_content_maintype() == "image" and not part.is_attachment():
            blocks = list(picture_text(_content(part), limits))
        else:
            blocks = embedded_blocks(name if can_read(name) else name + suffix, _content(part), limits)
    except NoTextError:
        blocks = []
    except Doc2DialError as error:
        blocks = [_line(f"[This attachment was not read. {error}]")]
    return [paragraph([(name, Style())], level=1), *below(1, blocks)] if blocks else []
