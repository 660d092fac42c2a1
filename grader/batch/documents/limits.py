"""The bounds on the written work that is read. They also bound the size of review.html."""

from grader.submission.limits import BYTES_PER_MB

# For a whole submission.
MAX_DOCUMENT_COUNT = 30
MAX_PDF_COUNT = 10
MAX_IMAGE_COUNT = 60  # Apart from the pages of PDF files.
MAX_TOTAL_TEXT_LENGTH = 500_000  # Apart from the text of PDF files.
MAX_TOTAL_BYTES = 100 * BYTES_PER_MB  # Of the files that are read, apart from notebooks.

# For one file.
MAX_FILE_BYTES = 50 * BYTES_PER_MB
MAX_TEXT_LENGTH = 200_000
MAX_PASSAGE_COUNT = 2000
MAX_COMPRESSED_BYTES = 500_000  # Its images share this equally.
MAX_PDF_PAGE_COUNT = 100
MAX_PDF_IMAGE_COUNT = 20  # Later pages have only their text.
MAX_PDF_CPU_SECONDS = 20
MAX_PDF_WALL_SECONDS = 120
MAX_PDF_MEMORY_MB = 600

# For one image.
MAX_SOURCE_PIXEL_COUNT = 25_000_000  # A JPEG image is first reduced while it is decoded.
MAX_IMAGE_SIDE_PIXELS = 1200
MAX_IMAGE_BYTES = 50_000
