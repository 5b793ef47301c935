"""Image files as pages: a photograph, a scan, or the frames of a TIFF."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from doc2dial.core.blocks import Page
from doc2dial.core.errors import LimitError, UnreadableFileError

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP")
_SHORTER_SIDE = 595.0  # points: an image's stated resolution means little, so each is taken to be as wide as A4


@contextmanager
def opened_image(source: bytes | Path) -> Iterator[Image.Image]:
    """Only the header is read until a frame is asked for."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(BytesIO(source) if isinstance(source, bytes) else source, formats=_FORMATS)
        with image:
            yield image
    except Image.DecompressionBombError as error:
        raise LimitError("The image has too many pixels to decode safely. Scan it at 300 dpi or less.") from error
    except (OSError, SyntaxError, EOFError) as error:
        raise UnreadableFileError("The file is damaged, cut short or not an image. Save it again.") from error


def count_frames(image: Image.Image) -> int:
    """Only a TIFF's frames are pages; those of other formats are animation or previews."""
    return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1


def frame(image: Image.Image, index: int) -> tuple[Image.Image, Page]:
    """Upright as a viewer would show it, in RGB on white."""
    image.seek(index)
    across, down = image.info.get("dpi", (1, 1))
    if across != down and across > 1 and down > 1:  # a fax has pixels twice as tall as wide
        image = image.resize((image.width, round(image.height * float(across / down))))
    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I;16"):
        upright = upright.point(lambda level: level / 256)
    if upright.has_transparency_data:
        upright = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA"))
    scale = _SHORTER_SIDE / min(upright.size)
    return upright.convert("RGB"), Page(upright.width * scale, upright.height * scale, scanned=True)
