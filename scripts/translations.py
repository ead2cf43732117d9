"""Bring the translations up to date with the source: `python scripts/translations.py`.

New strings appear untranslated in resources/locale/*/LC_MESSAGES/gdviz.po. Fill them in and run this again,
to compile the catalogue that gdviz loads.
"""

import ast
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "gdviz"
CATALOGUES = sorted(ROOT.glob("resources/locale/*/LC_MESSAGES/gdviz.po"))


def marked_strings(code: str) -> Iterator[tuple[str | tuple[str, str], str | None]]:
    """Each message with its context. Babel's own extractor misses calls inside f-strings."""
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        literals = [argument.value if isinstance(argument, ast.Constant) else None for argument in call.args]
        match getattr(call.func, "id", None), literals:
            case "_" | "N_", [str(message)]:
                yield message, None
            case "ngettext", [str(singular), str(plural), _]:
                yield (singular, plural), None
            case "pgettext", [str(context), str(message)]:
                yield message, context


def source_strings() -> Catalog:
    template = Catalog()
    for name in sorted(path.relative_to(SOURCE).as_posix() for path in SOURCE.rglob("*.py")):
        for message, context in marked_strings((SOURCE / name).read_text(encoding="utf-8")):
            template.add(message, context=context)
    return template


def read(path: Path) -> Catalog:
    return read_po(BytesIO(path.read_bytes()))


def updated(path: Path) -> Catalog:
    catalogue = read(path)
    catalogue.update(source_strings(), no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def unfinished(catalogue: Catalog) -> list[Message]:
    return [each for each in catalogue if each.id and (each.fuzzy or not all(forms(each.string)))]


def compiled(catalogue: Catalog) -> bytes:
    buffer = BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def main() -> None:
    for path in CATALOGUES:
        catalogue = updated(path)
        with path.open("wb") as file:
            write_po(file, catalogue, width=0, ignore_obsolete=True)
        path.with_suffix(".mo").write_bytes(compiled(read(path)))
        print(f"{path.parts[-3]}: {len(catalogue)} strings, {len(unfinished(catalogue))} untranslated")


if __name__ == "__main__":
    main()
