"""Runs `openstack` commands in one process, since starting it takes seconds.

Reads a JSON list of arguments from each line, and answers each with a line of JSON.
"""

import contextlib
import io
import json
import logging
import sys

from openstackclient.shell import main

for line in sys.stdin:
    output, errors = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
        try:
            code = main(json.loads(line))
        except SystemExit as stop:
            code = stop.code
    logging.getLogger().handlers.clear()
    reply = {"code": code, "output": output.getvalue(), "errors": errors.getvalue()}
    print(json.dumps(reply), flush=True)
