"""Stated limits on input, set above real use."""

from dataclasses import dataclass

MEGABYTE = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    file_megabytes: int = 500
    pages: int = 10_000
    image_megapixels: int = 150
    expanded_megabytes: int = 1000
    seconds_per_file: float = 3600
    question_characters: int = 4000
