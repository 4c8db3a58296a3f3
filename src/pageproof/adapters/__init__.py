"""The only code that knows MkDocs, its plugins, pytest or the command line."""
