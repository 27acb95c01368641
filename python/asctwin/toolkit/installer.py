"""The .run file of a package: a shell script with an archive after it."""

import io
import os
import platform
import shlex
import tarfile
from pathlib import Path

from asctwin.files.atomic import replacing

_SCRIPT = Path(__file__).with_name("installer.sh")


def write_installer(package: Path, folder: Path) -> Path:
    """`package` is named for its vendor."""
    system = platform.freedesktop_os_release()["ID"]
    path = folder / f"custom_opp_{system}_{platform.machine()}.run"
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as tar:
        tar.add(package, ".")
    script = _SCRIPT.read_text().replace("@VENDOR@", shlex.quote(package.name))
    script = script.replace("@FIRST_LINE@", str(script.count("\n") + 1))
    folder.mkdir(parents=True, exist_ok=True)
    with replacing([path]) as (file,):
        file.write(os.fsencode(script) + archive.getvalue())
    path.chmod(0o755)
    return path
