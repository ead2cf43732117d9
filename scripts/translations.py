"""Bring the translations up to date with the source: `python scripts/translations.py`.

New strings appear untranslated in resources/locale/*/LC_MESSAGES/gdviz.po. Fill them in and run this again,
to compile the catalogue that gdviz loads.
"""

from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
CATALOGUES = sorted(ROOT.glob("resources/locale/*/LC_MESSAGES/gdviz.po"))


def source_strings() -> Catalog:
    template = Catalog()
    keywords = {"_": None, "N_": None, "ngettext": (1, 2)}
    for file, _line, message, _comments, _context in extract_from_dir(ROOT / "gdviz", keywords=keywords):
        template.add(message, locations=[(Path(file).as_posix(), None)])
    return template


def updated(path: Path) -> Catalog:
    catalogue = read_po(BytesIO(path.read_bytes()))
    catalogue.update(source_strings(), no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


def compiled(catalogue: Catalog) -> bytes:
    buffer = BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def main() -> None:
    for path in CATALOGUES:
        catalogue = updated(path)
        with path.open("wb") as file:
            write_po(file, catalogue, width=None, ignore_obsolete=True, include_lineno=False)
        path.with_suffix(".mo").write_bytes(compiled(catalogue))
        missing = [message for message in catalogue if message.id and not message.string]
        print(f"{path.parts[-3]}: {len(catalogue)} strings, {len(missing)} untranslated")


if __name__ == "__main__":
    main()
