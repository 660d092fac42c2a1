"""Reads the written work in a submission. A learner's commands and the sandbox never do.

`reader` selects the files (`selection`), and parses each into a Draft (`notebooks`, `text_files`,
`image_links`), which is cheap. `conversion` compresses a draft's images (`images`) and renders its
PDF pages (`pdf_files`), which is slow, so its result is stored under the draft's id and reused.
`versions` decides which documents count after late work. The bounds are in `limits`.
"""
