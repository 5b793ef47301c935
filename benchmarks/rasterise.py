"""Copy labelled PDFs as scans of 200 dpi, to score the heading model on OCR.

python -m benchmarks.rasterise FOLDER OUT
"""

import argparse
import shutil
from pathlib import Path

import pypdfium2

from benchmarks.reading import rasterised


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for path in sorted(options.folder.rglob("*.pdf")):
        document = pypdfium2.PdfDocument(path)
        with (options.out / path.name).open("xb") as scan:
            scan.write(rasterised(document, range(len(document))))
        shutil.copyfile(path.with_suffix(".json"), options.out / f"{path.stem}.json")


if __name__ == "__main__":
    main()
