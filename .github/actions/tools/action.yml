name: Python and Node
description: The prerequisites. make installs everything else.

inputs:
  python:
    description: The Python version
    default: "3.11"

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v7
      with:
        python-version: ${{ inputs.python }}
        cache: pip
    - uses: actions/setup-node@v7
      with:
        node-version: 22
        cache: npm
