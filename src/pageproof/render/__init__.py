"""Turn a page that passed into HTML and a notebook."""
