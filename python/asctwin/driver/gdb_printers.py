# mypy: ignore-errors
"""Loaded by gdb, not by asctwin: prints tensors and registers as values, and adds $core()."""

import re
import struct

import gdb

_POISON = 0xFF
_SHADOW_DISTANCE = 8 << 20  # kShadowDistance of asctwin/device/local_memory.h

_CORE = "asctwin::device::current_core"
_MATRIX = struct.Struct("<QQi4i4i4x")  # PlacedMatrix of asctwin/device/fractal_layout.h


class _Float16:
    def __init__(self, value, is_bfloat):
        self._bytes = struct.pack("<H", int(value["code"]))
        self._is_bfloat = is_bfloat

    def to_string(self):
        layout, data = ("<f", b"\0\0" + self._bytes) if self._is_bfloat else ("<e", self._bytes)
        return f"{struct.unpack(layout, data)[0]:g}"


class _Elements:
    """Uninitialized ones are "?", if a checked build has a shadow for them."""

    def __init__(self, label, address, element, size, shadow):
        self._shadow = shadow
        self._width = element.sizeof
        self._label = label
        self._first = address.cast(element.pointer())
        self._count = size // element.sizeof

    def to_string(self):
        return f"{self._label} of {self._count}"

    def children(self):
        for index in range(self._count):
            yield str(index), "?" if self._is_unwritten(index) else self._first[index]

    def _is_unwritten(self, index):
        if self._shadow is None:
            return False
        start = self._shadow + index * self._width
        return _POISON in gdb.selected_inferior().read_memory(start, self._width).tobytes()

    def display_hint(self):
        return "array"


class _Matrix(_Elements):
    """The rows of a matrix in a fractal layout."""

    def __init__(self, layout, *tensor):
        super().__init__(*tensor)
        self._name, self._rows, self._columns = layout

    def to_string(self):
        shape = f"{self._rows[0]} x {self._columns[0]} {self._name}"
        return f"{super().to_string()}, holding a {shape} matrix"

    def children(self):
        columns = _offsets(*self._columns)
        for row, start in enumerate(_offsets(*self._rows)):
            yield f"row {row}", " ".join(self._text(start + column) for column in columns)

    def _text(self, index):
        if index >= self._count:
            return "-"
        element = self._first[index]
        is_byte = element.type.strip_typedefs().code == gdb.TYPE_CODE_INT
        return "?" if self._is_unwritten(index) else str(int(element) if is_byte else element)

    def display_hint(self):
        return None


def _offsets(size, per_fractal, fractal_pitch, pitch):
    return [i // per_fractal * fractal_pitch + i % per_fractal * pitch for i in range(size)]


def _layout_at(address, element):
    """The name and the two axes of the matrix that starts there, if one does."""
    try:
        core = gdb.parse_and_eval(_CORE)
        size = int(core["matrix_count"]) * _MATRIX.size
        records = gdb.selected_inferior().read_memory(core["matrices"], size) if size else b""
    except gdb.error:
        return None
    for start, name, bits, *axes in _MATRIX.iter_unpack(bytes(records)):
        if start == int(address) and bits == 8 * element.sizeof:
            text = gdb.Value(name).cast(gdb.lookup_type("char").pointer()).string()
            return text, axes[:4], axes[4:]
    return None


def _printer(value):
    kind = value.type.strip_typedefs().unqualified()
    name = kind.tag or ""
    if name.startswith("asctwin::numbers::NarrowFloat<") and kind.sizeof == 2:
        return _Float16(value, is_bfloat="kBf16" in str(kind.template_argument(0)))
    is_checked = "::checked_" in name.partition("<")[0]
    if re.match(r"AscendC::\w+::LocalTensor<", name):
        address, size = value["start_"]["address"], int(value["bytes_"])
        shadow = int(address) + _SHADOW_DISTANCE if is_checked else None
        tensor = ("LocalTensor", address, kind.template_argument(0), size, shadow)
        layout = _layout_at(address, kind.template_argument(0))
        return _Matrix(layout, *tensor) if layout else _Elements(*tensor)
    if re.match(r"AscendC::Reg::\w+::RegTensor<", name) and value["reg"].type.range() == (0, 0):
        data = value["reg"][0]["bytes"]
        shadow = int(value["reg"][0]["poison"].address) if is_checked else None
        element = kind.template_argument(0)
        return _Elements("RegTensor", data.address, element, data.type.sizeof, shadow)
    return None


class _Core(gdb.Function):
    """The running block's index, as in `break add.asc:41 if $core() == 2`."""

    def invoke(self):
        return gdb.parse_and_eval(f"{_CORE}->id.block")


class _VectorCore(gdb.Function):
    """Which of its block's vector cores is running, or -1 for its cube core."""

    def invoke(self):
        identity = gdb.parse_and_eval(f"{_CORE}->id")
        return -1 if "kCube" in str(identity["kind"]) else identity["sub_block"]


gdb.pretty_printers.append(_printer)
_Core("core")
_VectorCore("sub_block")
gdb.execute("set breakpoint pending on")  # Python loads a kernel only once it runs
gdb.execute("skip -rfunction ^(asctwin|AscendC)::", to_string=True)
# A Python program loads its kernels later, and starts compilers and threads on the way.
gdb.execute("set breakpoint pending on")
gdb.execute("set print inferior-events off")
gdb.execute("set print thread-events off")
