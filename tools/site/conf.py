"""Sphinx's settings. build.py gives the language, and extension.py what depends on it."""

extensions = ["myst_nb", "tools.site.extension", "tools.site.search"]
templates_path = ["templates"]
smartquotes_action = "q"  # a double hyphen starts a command's option
highlight_language = "none"

nb_execution_mode = "off"
nb_merge_streams = True
nb_render_text_lexer = "none"
myst_enable_extensions = ["colon_fence", "dollarmath", "html_image"]
myst_dmath_double_inline = True
myst_all_links_external = True  # links.py resolves them
suppress_warnings = ["myst.header"]  # a lesson may go from # to ###

html_theme = "furo"
html_theme_options = {"top_of_page_buttons": ["view"]}  # which is our button to print
html_static_path = ["static"]
html_css_files = ["site.css", ("print.css", {"media": "print"})]
html_js_files = ["site.js"]
html_favicon = "static/icon.svg"
html_copy_source = False
html_use_index = False
html_search_language = "both"  # see search.py
html_search_scorer = "tools/site/search.js"  # from the root, where build.py runs Sphinx
