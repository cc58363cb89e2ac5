# scripts/manual builds this site.
site_name: Wavefold
site_dir: build/manual
use_directory_urls: false # so that its pages can be read from the disk
strict: true
validation: {omitted_files: warn, unrecognized_links: warn, anchors: warn}
hooks: [scripts/site_pages.py]
theme:
  name: material
  font: false
  features: [navigation.sections, navigation.footer, content.code.copy, search.highlight]
extra_css: [site.css]
plugins:
  - search: {separator: '[\s\-_,.:;()*]+'} # so that top_k finds wf_top_k
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}
nav:
  - index.md
  - tutorial.md
  - installing.md
  - porting.md
  - Calls:
      - interface.md
      - scans.md
      - selection.md
      - sorting.md
      - searching.md
      - columns.md
      - exact-sums.md
      - random.md
      - own-code.md
      - mpi.md
      - reproducibility.md
  - Languages: [python.md, fortran.md]
  - Tuning and shipping:
      - tuning.md
      - configs.md
      - debugging.md
      - shipping.md
      - performance.md
      - platforms.md
  - Look-up: [reference.md, command.md, environment.md, glossary.md, CHANGELOG.md, Licence: LICENSE.md]
  - Contributing: [architecture.md, testing.md]
