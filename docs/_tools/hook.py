"""Join the `book` package to MkDocs. Nothing else imports MkDocs."""

import logging
from pathlib import Path

from book import assemble
from book.maths import Maths
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files

log = logging.getLogger("mkdocs.book")


@event_priority(100)  # before mkdocstrings copies the list of extensions
def on_config(config: MkDocsConfig) -> None:
    """Render maths in pages and in docstrings."""
    config.markdown_extensions.append(Maths(log.error))


def on_files(files: Files, config: MkDocsConfig) -> None:
    """Replace each page by its expanded form, and add the generated files."""
    pages = {file.src_uri: file for file in files.documentation_pages()}
    texts = {path: file.content_string for path, file in pages.items()}
    root = Path(config.config_file_path).parent
    for path, content in assemble(root, texts, log.error).items():
        if path in pages:
            pages[path].content_string = str(content)
        else:
            files.append(File.generated(config, path, content=content))
