"""Sphinx's settings. `build.py` gathers the pages."""

import fastpoly

project = "fastpoly"
release = fastpoly.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_heading_anchors = 4
highlight_language = "none"
smartquotes_action = "D"  # dashes only: quotation marks often enclose a string

default_role = "py:obj"
autodoc_typehints = "none"  # the docstrings give the types
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_param = napoleon_use_rtype = False  # or words such as "optional" become links to attributes
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"fastpoly {release}"
html_static_path = ["style.css"]
html_css_files = ["style.css"]
html_copy_source = False
html_show_copyright = False
