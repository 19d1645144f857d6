"""The font that a file is set in, read by fontTools."""

import io
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

from fastpoly._checks import show
from fastpoly.errors import InputError


class Typeface:
    """A TrueType or OpenType file, by default Noto Sans. Of a collection, the first font is taken."""

    def __init__(self, path: str | None) -> None:
        self.path = _default_path() if path is None else path
        try:
            self.data = Path(self.path).read_bytes()
            self.family, self._codes = _contents(self.data)
        except OSError as error:
            raise InputError(
                f"cannot read the font {self.path!r}: {error.strerror}; give the path of a .ttf file"
            ) from None
        except Exception as error:  # fontTools has no one error for a damaged file
            raise InputError(f"cannot read the font {self.path!r}: {error}") from None

    def checked(self, text: str) -> str:
        """`text` with accents joined to their letters, provided that the font has every one of them."""
        letters = list(unicodedata.normalize("NFC", text))
        for index, letter in enumerate(letters):
            if ord(letter) in self._codes:
                continue
            if not letter.isspace():
                raise InputError(
                    f"the font {self.family} lacks {letter!r} (U+{ord(letter):04X}), in {show(text)}: "
                    "give a font file that has it as font= or --font, or save as SVG"
                )
            letters[index] = " "
        return "".join(letters)

    def subset(self, text: str) -> bytes:
        """A font file with these letters alone."""
        from fontTools.subset import Options, Subsetter  # type: ignore[import-untyped]

        font = TTFont(io.BytesIO(self.data), fontNumber=0, recalcTimestamp=False)
        subsetter = Subsetter(Options(drop_tables=[*Options().drop_tables, "FFTM", "meta"]))
        subsetter.populate(text=text)
        subsetter.subset(font)
        font.save(file := io.BytesIO())
        return file.getvalue()


@cache
def _default_path() -> str:
    import fontpkg  # type: ignore[import-untyped]

    return str(fontpkg.path("Noto Sans"))


@lru_cache(maxsize=2)
def _contents(data: bytes) -> tuple[str, frozenset[int]]:
    font = TTFont(io.BytesIO(data), fontNumber=0, lazy=True)
    return str(font["name"].getBestFamilyName()), frozenset(font.getBestCmap() or ())
