"""Decodes the bytes of a script.

`importlib.util.decode_source` is not used: it rejects a whole file for one invalid byte in a
comment, and it accepts any declared codec, although some, such as punycode, can take minutes.
"""

import codecs
import re

from grader.errors import UserError

# An encoding declaration (PEP 263) on the first or second line that names a common code page.
_ENCODING_DECLARATION = re.compile(
    rb"(?:.*\n)?#.*coding[:=] *"
    rb"(?P<encoding>latin-?1|iso-8859-[1-9]|(?:cp|windows-)125[0-8]|cp93[26]|gb(?:k|2312|18030)"
    rb"|big5|shift[-_]jis|euc[-_](?:jp|kr)|koi8-r)\b",
    re.IGNORECASE,
)
_DECLARATION_SEARCH_BYTES = 300
# Without a byte order mark, UTF-16 and UTF-32 are recognized by their NUL bytes.
_NUL_SAMPLE_BYTES = 100
_MAX_SAMPLE_NUL_COUNT = 25


def decode_source(file_name: str, data: bytes) -> str:
    """Return `data` as text with LF line endings, and with U+FFFD for each invalid byte.

    The encoding is UTF-8 unless a common code page is declared. For UTF-16 or UTF-32, raise a
    UserError that names `file_name`.
    """
    has_utf16_bom = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if has_utf16_bom or data[:_NUL_SAMPLE_BYTES].count(0) > _MAX_SAMPLE_NUL_COUNT:
        raise UserError(f"{file_name} is not in an encoding that Python reads. Save it as UTF-8.")
    declaration = _ENCODING_DECLARATION.match(data[:_DECLARATION_SEARCH_BYTES])
    encoding = declaration["encoding"].decode() if declaration else "utf-8-sig"
    return re.sub(r"\r\n?", "\n", data.decode(encoding, errors="replace"))
