"""The name by which pytest loads the adapter: `-p pageproof.pytest_plugin`."""

pytest_plugins = ["pageproof.adapters.pytest"]
