"""A report in words, laid out for a terminal, Markdown, a web page or JSON."""
