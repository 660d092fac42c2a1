"""Renders Markdown and LaTeX as HTML. A handout has neither this package nor its libraries."""
