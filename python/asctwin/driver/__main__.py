"""`asctwin cc` without the rest of the command line, as CMake's compiler and linker launcher."""

import sys

from asctwin.driver.cc import stand_in_for_compiler

try:
    sys.exit(stand_in_for_compiler(sys.argv[1:]))
except (ValueError, OSError) as error:
    sys.exit(f"asctwin cc: error: {error}")
