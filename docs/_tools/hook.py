"""Join the `book` package to MkDocs. Nothing else imports MkDocs."""

import json
import logging
import posixpath
from pathlib import Path

from book import assemble
from book.maths import Maths
from book.notebooks import notebook_path
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

log = logging.getLogger("mkdocs.book")
_search_entries: list[dict[str, object]] = []


@event_priority(100)  # before mkdocstrings copies the list of extensions
def on_config(config: MkDocsConfig) -> None:
    """Render maths in pages and in docstrings."""
    config.markdown_extensions.append(Maths(log.error))


def on_files(files: Files, config: MkDocsConfig) -> None:
    """Replace each page by its expanded form, and add the generated files."""
    pages = {file.src_uri: file for file in files.documentation_pages()}
    texts = {path: file.content_string for path, file in pages.items()}
    root = Path(config.config_file_path).parent
    book = assemble(root, texts, _site(config), log.error)
    _search_entries[:] = book.search
    for path, content in book.files.items():
        if path in pages:
            pages[path].content_string = str(content)
        else:
            files.append(File.generated(config, path, content=content))


def on_page_content(html: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    """Put a link to the page's notebook above its title."""
    path = notebook_path(page.file.src_uri)
    if not files.get_file_from_path(path):
        return html
    name = posixpath.basename(path)
    link = f'href="{name}" download="{name}" data-site="{_site(config)}"'
    link = f'<a class="notebook" {link}>Download as a notebook</a>'
    return f'<p class="download" data-search-exclude>{link}</p>{html}'


@event_priority(-100)  # after the search plugin has written its index
def on_post_build(config: MkDocsConfig) -> None:
    """Add the equations and the glossary's terms to the search index."""
    file = Path(config.site_dir, "search", "search_index.json")
    index = json.loads(file.read_text(encoding="utf-8"))
    index["docs"] += _search_entries
    file.write_text(json.dumps(index, ensure_ascii=False), encoding="utf-8")


def _site(config: MkDocsConfig) -> str:
    return config.site_url or f"http://{config.dev_addr}/"
