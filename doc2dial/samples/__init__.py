"""A small library to try: invented policies, a notice and a contract, typeset from the TOML files here."""

import tomllib
from importlib.resources import files
from io import BytesIO
from pathlib import Path

FONTS = ("NotoSerifSC-Regular", "NotoSansSC-Bold")


def write_samples(folder: Path) -> list[Path]:
    """Write the sample PDFs, which have the same bytes every time, and return their paths."""
    from reportlab.pdfbase.pdfmetrics import registerFont
    from reportlab.pdfbase.ttfonts import TTFont

    from doc2dial.synthetic.house import house_from
    from doc2dial.synthetic.manuscript import parse_manuscript
    from doc2dial.synthetic.typeset import typeset

    here = files(__name__)
    for font in FONTS:
        registerFont(TTFont(font, BytesIO((here / "fonts" / f"{font}.ttf").read_bytes())))
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for name in sorted(source.name for source in here.iterdir() if source.name.endswith(".toml")):
        sample = tomllib.loads((here / name).read_text(encoding="utf-8"))
        printed = typeset(parse_manuscript(sample["text"].splitlines()), house_from(sample["house"]))
        paths.append((folder / name).with_suffix(".pdf"))
        paths[-1].write_bytes(printed.pdf)
    return paths
