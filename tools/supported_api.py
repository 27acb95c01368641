"""Writes docs/supported-api.md from the headers, or checks that a test calls each function on it.

.venv/bin/python tools/supported_api.py [--untested]
"""

import argparse
import sys

from api_page import calls, chips, page

from asctwin.arch import generations


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--untested", action="store_true", help="fail if a function has no test")
    arguments = parser.parse_args()
    api = chips.whole_api(generations())
    if arguments.untested:
        return calls.complaint(api, calls.called_by_tests())
    page.PAGE.write_text(page.render(api))
    return None


if __name__ == "__main__":
    sys.exit(main())
