"""Small results that are kept in the cache folder, under a digest of what they depend on."""

import zlib

from asctwin.driver.cache_folder import cache_folder
from asctwin.files.atomic import replacing


def load_kept(kind: str, key: str) -> bytes | None:
    entry = cache_folder() / kind / key
    try:
        data = (entry / "data").read_bytes()
        (entry / "lock").touch()
    except OSError:
        return None
    return data[4:] if data[:4] == zlib.crc32(data[4:]).to_bytes(4) else None


def keep(kind: str, key: str, data: bytes) -> None:
    entry = cache_folder() / kind / key
    entry.mkdir(parents=True, exist_ok=True)
    (entry / "lock").touch()
    with replacing([entry / "data"]) as (file,):
        file.write(zlib.crc32(data).to_bytes(4) + data)
