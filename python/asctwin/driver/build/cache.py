"""Builds a program once, and again when anything that went into it changes.

An object file is kept under a digest of its preprocessed text, and a program under one of its
objects. For each source a note says which object it gave last time, and from which inputs. While
those stay the same, no compiler runs at all.
"""

import os
import re
import time
from collections.abc import Set
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

from asctwin.driver.arguments import Source
from asctwin.driver.build.compiler import files_named_by
from asctwin.driver.build.inputs import Disk, Inputs, Search, preprocessors_inputs
from asctwin.driver.build.preprocessed import included_files, with_absolute_paths
from asctwin.driver.build.stages import Stages, copy_coverage_notes
from asctwin.driver.cache_folder import CacheEntry, digest, read_note, stamp, write_note
from asctwin.driver.rewrite.tokens import ENCODING

_OBJECT, _PRODUCT = "object.o", "program"
_SEARCH_OPTIONS = ("-I", "-iquote", "-isystem", "-idirafter")
# With these the preprocessor may read files that its output does not name.
_OPAQUE_OPTIONS = ("-imacros", "-Wp,", "-Xpreprocessor", "--include", "--imacros", "-P")
_ASSEMBLER_INPUT = re.compile(r'\.inc(?:bin|lude)\s*(?:\\|")')


def build_cached(stages: Stages) -> Path:
    """The linked program or library."""
    sources = list(dict.fromkeys(stages.command.sources))
    if not sources:
        raise ValueError("no source file given; a kernel's name ends in .asc, .cpp or .cc")
    disk = Disk()
    with ExitStack() as held:
        objects = {source: _last_object(stages, source, disk, held) for source in sources}
        outdated = [source for source, path in objects.items() if path is None]
        built = dict(zip(outdated, _build_objects(stages, outdated, held), strict=True))
        return _link(stages, {source: path or built[source] for source, path in objects.items()})


def preprocessed_after(mark: str, stages: Stages) -> str:
    """What follows `mark` in the preprocessed text of the only source, without directives."""
    (source,) = stages.command.sources
    note = read_note(_note_key(stages, source))
    if note and note.get("mark") == mark and Disk().still_has(Inputs(*note["inputs"])):
        return str(note["text"])
    started_ns = time.time_ns()
    whole = stages.preprocess(source)
    text = re.sub(r"\n#.*", "", whole.partition(mark)[2])
    inputs = _inputs(stages, source, {str(source.path), *included_files(whole)})
    if inputs and inputs.predate(started_ns):
        write_note(_note_key(stages, source), {"mark": mark, "text": text, "inputs": inputs})
    return text


def _note_key(stages: Stages, source: Source) -> str:
    flags = stages.options.preprocessor_flags(source)
    compiler = stages.options.compiler(source)
    return digest([source, source.path.resolve(), stages.options.recipe(source), flags, compiler])


def _last_object(stages: Stages, source: Source, disk: Disk, held: ExitStack) -> Path | None:
    note = read_note(_note_key(stages, source))
    if not note or "object" not in note or not disk.still_has(Inputs(*note["inputs"])):
        return None
    entry = held.enter_context(CacheEntry("objects", note["object"]))
    return entry.folder / _OBJECT if entry.is_complete() else None


def _build_objects(stages: Stages, sources: list[Source], held: ExitStack) -> list[Path]:
    if len(sources) < 2:
        return [_build_object(stages, source, held) for source in sources]
    # Slow to import. Unlike concurrent.futures, it does not wait for its threads after Ctrl-C.
    from multiprocessing.pool import ThreadPool

    with ThreadPool(min(len(sources), len(os.sched_getaffinity(0)))) as pool:
        return pool.map(lambda source: _build_object(stages, source, held), sources, chunksize=1)


def _build_object(stages: Stages, source: Source, held: ExitStack) -> Path:
    started_ns = time.time_ns()
    written = stages.texts_to_compile(source, stages.preprocess(source))
    files = {str(source.path), *(path for text in written for path in included_files(text))}
    texts, spelled = zip(*map(with_absolute_paths, written), strict=True)
    spellings = {path: spelling for part in spelled for path, spelling in part.items()}
    is_opaque = any(map(_ASSEMBLER_INPUT.search, texts))
    contents = [digest(text.encode(ENCODING)) for text in texts]
    key = digest([stages.options.recipe(source), contents, is_opaque and started_ns])
    entry = held.enter_context(CacheEntry("objects", key))
    entry.fill(lambda folder: stages.compile_object(source, texts, folder / _OBJECT, spellings))

    if not is_opaque and (inputs := _inputs(stages, source, files)) and inputs.predate(started_ns):
        write_note(_note_key(stages, source), {"object": key, "inputs": inputs})
    return entry.folder / _OBJECT


def _inputs(stages: Stages, source: Source, files: Set[str]) -> Inputs | None:
    flags = [*stages.options.preprocessor_flags(source), *stages.command.common_flags]
    if any(flag.startswith(_OPAQUE_OPTIONS) for flag in flags):
        return None
    folders = [
        *(value for option, value in pairwise(flags) if option in _SEARCH_OPTIONS),
        *stages.options.compiler(source).include_dirs,
    ]
    note = read_note(_note_key(stages, source))
    return preprocessors_inputs(files, flags, folders, Inputs(*note["inputs"]) if note else None)


def _link(stages: Stages, objects: dict[Source, Path]) -> Path:
    command = stages.command
    items = [objects[item] if isinstance(item, Source) else item for item in command.link_items]
    words = [item for item in items if isinstance(item, str)]
    folders, libraries = command.library_files()
    folders += stages.options.compiler(command.sources[0]).library_dirs if libraries else []
    files = [str(stages.options.toolchain.library), *files_named_by(words)]
    inputs = [list(map(stamp, files)), Disk().find([Search(folders, libraries)])]

    def link(folder: Path) -> None:
        stages.link(objects, folder / _PRODUCT)
        for path in objects.values():
            copy_coverage_notes(path.parent, folder)

    # New contents get a new name, or a process that had loaded the old library would get it again.
    with CacheEntry("programs", digest([items, inputs])) as entry:
        entry.fill(link)
        return entry.folder / _PRODUCT
