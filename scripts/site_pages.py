"""MkDocs' hook: the README and the changelog, which lie outside docs/, become pages of the site."""

import importlib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGES = {"README.md": "index.md", "CHANGELOG.md": "CHANGELOG.md", "LICENSE": "LICENSE.md"}


def on_files(files: Any, config: Any) -> None:
    file = importlib.import_module("mkdocs.structure.files").File  # the lint's environment has no MkDocs
    for source, page in PAGES.items():
        text = (ROOT / source).read_text().replace("](docs/", "](").replace("](LICENSE)", "](LICENSE.md)")
        files.append(file.generated(config, page, content=text))
