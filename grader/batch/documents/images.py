"""Compresses an image to a size that a page can embed."""

import io

import PIL.Image
import PIL.ImageOps

from grader.batch.documents import limits
from grader.models.written_work import Image

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_MAX_UNCHANGED_PNG_BYTES = 15_000
_HIGH_QUALITY = 70
_LOW_QUALITY = 30
_LEVEL_STEP = 85  # Line art has four levels in each channel.
# The compressed size is about proportional to the scale to the power 1.5.
_SCALE_EXPONENT = 1 / 1.5
_SCALE_MARGIN = 0.95


def compute_max_image_bytes(image_count: int) -> int:
    """Return the size limit for each of `image_count` images in one file."""
    return min(limits.MAX_IMAGE_BYTES, limits.MAX_COMPRESSED_BYTES // max(image_count, 1))


def compress_image_file(data: bytes, max_bytes: int) -> Image | None:
    """Return the image in `data` in at most `max_bytes`, or None if it is invalid or too large."""
    max_size = (limits.MAX_IMAGE_SIDE_PIXELS, limits.MAX_IMAGE_SIDE_PIXELS)
    try:
        with PIL.Image.open(io.BytesIO(data), formats=_FORMATS) as source:
            source.draft("RGB", max_size)
            if source.width * source.height > limits.MAX_SOURCE_PIXEL_COUNT:
                return None
            source.load()
            is_still_png = source.get_format_mimetype() == "image/png"
            is_small = len(data) <= min(max_bytes, _MAX_UNCHANGED_PNG_BYTES)
            if is_still_png and is_small and max(source.size) <= limits.MAX_IMAGE_SIDE_PIXELS:
                return Image("image/png", data)
            foreground = PIL.ImageOps.exif_transpose(source).convert("RGBA")
        foreground.thumbnail(max_size)
        background = PIL.Image.new("RGB", foreground.size, "white")
        background.paste(foreground, mask=foreground)
        return compress_bitmap(background, max_bytes)
    except Exception:  # Pillow has no single exception type for an invalid file.
        return None


def compress_bitmap(bitmap: PIL.Image.Image, max_bytes: int, is_line_art: bool = False) -> Image:
    """Return the RGB `bitmap` as WebP, downscaled until it has at most `max_bytes`.

    Line art, such as typeset text, is smaller and sharper with few colors and no other loss.
    """
    data = _encode_line_art(bitmap) if is_line_art else _encode_lossy(bitmap, _HIGH_QUALITY)
    encode = _encode_line_art if is_line_art else _encode_lossy
    if len(data) > max_bytes and not is_line_art:
        data = encode(bitmap)
    scale = 1.0
    while len(data) > max_bytes:
        scale *= _SCALE_MARGIN * (max_bytes / len(data)) ** _SCALE_EXPONENT
        data = encode(PIL.ImageOps.scale(bitmap, scale))
    return Image("image/webp", data)


def _encode_lossy(bitmap: PIL.Image.Image, quality: int = _LOW_QUALITY) -> bytes:
    buffer = io.BytesIO()
    bitmap.save(buffer, "WEBP", quality=quality, method=2)
    return buffer.getvalue()


def _encode_line_art(bitmap: PIL.Image.Image) -> bytes:
    buffer = io.BytesIO()
    posterized = bitmap.point(lambda value: round(value / _LEVEL_STEP) * _LEVEL_STEP)
    posterized.save(buffer, "WEBP", lossless=True, quality=_LOW_QUALITY, method=1)
    return buffer.getvalue()
