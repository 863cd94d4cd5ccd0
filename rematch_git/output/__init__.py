"""Describe what a command says once, as blocks, and show it in a terminal, as Markdown or as a web page.

    document = Document("Title", [Prose("Run `rematch ls`."), Quotes([Cell("what the user typed")])])
    print_document(document)  # terminal.py shows everything
    markdown_of(document)     # markdown.py and page.py leave out what is private (see sharing.py)

This package knows nothing about rules, entries or sessions.
"""
