"""Usage: without_headers.py LIBFERRY.so

Another language uses the shared library with no header and no compiler. Layouts and enumerators are written out here,
as a binding has them.
"""

import ctypes
import sys
from contextlib import contextmanager
from ctypes import Structure, byref, c_bool, c_char_p, c_double, c_float, c_int, c_int64, c_size_t, c_uint, c_uint64, c_void_p, sizeof
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.cases import run_cases

library = ctypes.CDLL(str(Path(sys.argv[1]).resolve()))

OK, ERR_INVALID, ERR_USER = 0, 2, 13
F32 = 9
ARG_POINTER, ARG_IN, ARG_INOUT = 4, 5, 7
INPUT_ARRAY, INPUT_SCALAR = 1, 2
OP_MAX = 2


def function(name, result, *parameters):
    found = getattr(library, f"ferry_{name}")
    found.restype, found.argtypes = result, parameters
    return found


constant = function("constant", c_uint64, c_char_p)


class Site(Structure):
    _fields_ = [("file", c_char_p), ("line", c_int)]


class Arg(Structure):
    _fields_ = [("kind", c_int), ("type", c_int), ("element_bytes", c_size_t), ("count", c_size_t), ("as", c_uint64)]


class Grid(Structure):
    _fields_ = [("threads", c_size_t * 3), ("block", c_size_t * 3), ("offset", c_size_t * 3), ("dimensions", c_uint),
                ("round_up", c_bool), ("has_block", c_bool)]


class Input(Structure):
    _fields_ = [("name", c_char_p), ("kind", c_int), ("type", c_int), ("value", Arg)]


Inputs = Input * constant(b"FERRY_MAX_INPUTS")


class MapOptions(Structure):
    _fields_ = [("struct_size", c_size_t), ("out", c_void_p), ("type", c_int), ("source", c_void_p), ("in_type", c_int),
                ("count", c_size_t), ("expression", c_char_p), ("inputs", Inputs)]


class ReduceOptions(MapOptions):
    _fields_ = [("op", c_int), ("index", c_void_p), ("combine", c_char_p), ("identity", c_char_p), ("segments", c_size_t),
                ("offsets", c_void_p), ("offset_type", c_int)]


site_of = function("site_of", Site, c_char_p, c_int)
last_error = function("last_error", c_char_p)
last_status = function("last_status", c_int)
set_error = function("set_error_text_at", c_int, Site, c_int, c_char_p)
fail = function("fail_text_at", c_int, Site, c_void_p, c_int, c_char_p)
open_device = function("open_at", c_void_p, Site, c_char_p)
close = function("close_at", c_int, Site, c_void_p)
default_stream = function("default_stream_at", c_void_p, Site, c_void_p)
wait = function("wait_at", c_int, Site, c_void_p)
build_text = function("build_text_at", c_void_p, Site, c_void_p, c_char_p, c_char_p)
kernel_get = function("kernel_get_at", c_void_p, Site, c_void_p, c_char_p)
grid_of = function("grid_of", Grid, c_bool, c_uint, c_size_t, c_size_t, c_size_t)
arg_memory = function("arg_memory", Arg, c_int, c_void_p, c_int, c_size_t, c_size_t)
arg_signed = function("arg_signed", Arg, c_int64)
arg_unsigned = function("arg_unsigned", Arg, c_uint64)
arg_real = function("arg_real", Arg, c_double)
launch = function("launch_args_at", c_int, Site, c_void_p, c_void_p, Grid, c_void_p, c_size_t)
input_of = function("input_of", Input, c_char_p, c_int, c_int, Arg)
map_at = function("map_at", c_int, Site, c_void_p, c_void_p)
reduce_at = function("reduce_at", c_int, Site, c_void_p, c_void_p)
graph_begin = function("graph_begin_at", c_int, Site, c_void_p)
graph_end = function("graph_end_at", c_void_p, Site, c_void_p)
graph_set = function("graph_set_at", c_int, Site, c_void_p, c_char_p, Arg)
replay = function("replay_at", c_int, Site, c_void_p, c_void_p, c_size_t)

FILE = b"binding.py"
HERE = site_of(FILE, 7)
N = 1000
SOURCE = b"""
kernel void saxpy(float a, global const float *x, global float *y, int bias, ulong n)
{
    const size_t i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i] + bias;
}"""


def succeeds(status):
    assert status == OK, last_error().decode()


@contextmanager
def opened():
    device = open_device(HERE, None)
    try:
        yield device, default_stream(HERE, device)
    finally:
        succeeds(close(HERE, device))


def floats(values):
    return (c_float * N)(*values)


def launch_saxpy(device, stream, a, x, y):
    kernel = kernel_get(HERE, build_text(HERE, device, SOURCE, None), b"saxpy")
    args = (Arg * 5)(arg_real(a), arg_memory(ARG_IN, x, F32, 4, N), arg_memory(ARG_INOUT, y, F32, 4, N), arg_signed(-3),
                     arg_unsigned(N))
    succeeds(launch(HERE, stream, kernel, grid_of(True, 1, N, 1, 1), args, len(args)))


def test_a_launch_takes_host_arrays_and_numbers():
    x, y = floats(range(N)), floats([10] * N)
    with opened() as (device, stream):
        launch_saxpy(device, stream, 0.5, x, y)
    assert list(y) == [7 + i / 2 for i in range(N)]


def test_a_map_takes_named_inputs():
    x, y = floats(range(N)), floats([])
    inputs = Inputs(input_of(b"v", INPUT_ARRAY, F32, arg_memory(ARG_POINTER, x, F32, 1, 0)),
                    input_of(b"a", INPUT_SCALAR, F32, arg_real(2)))
    options = MapOptions(sizeof(MapOptions), ctypes.addressof(y), F32, count=N, expression=b"a * v + 1", inputs=inputs)
    with opened() as (_, stream):
        succeeds(map_at(HERE, stream, byref(options)))
    assert list(y) == [2 * i + 1 for i in range(N)]


def test_a_reduction_finds_the_maximum_and_its_index():
    x, peak, where = floats(5 - abs(i - 617) for i in range(N)), c_float(), c_uint64()
    options = ReduceOptions(struct_size=sizeof(ReduceOptions), out=ctypes.addressof(peak), type=F32, count=N,
                            source=ctypes.addressof(x), op=OP_MAX, index=ctypes.addressof(where))
    with opened() as (_, stream):
        succeeds(reduce_at(HERE, stream, byref(options)))
        succeeds(wait(HERE, stream))
        assert (peak.value, where.value) == (5, 617)
        options.count = 0
        succeeds(reduce_at(HERE, stream, byref(options)))
    assert where.value == constant(b"FERRY_NO_INDEX")


def test_a_graph_replays_with_a_changed_number():
    x, y = floats(range(N)), floats([])
    with opened() as (device, stream):
        succeeds(graph_begin(HERE, stream))
        launch_saxpy(device, stream, 1, x, y)
        graph = graph_end(HERE, stream)
        succeeds(replay(HERE, stream, graph, 3))
        succeeds(graph_set(HERE, graph, b"a", arg_real(10)))
        succeeds(replay(HERE, stream, graph, 2))
    assert list(y) == [23 * i - 15 for i in range(N)]


def test_the_text_of_an_error_is_not_a_format():
    assert set_error(HERE, ERR_USER, b"100%s %n") == ERR_USER
    assert last_error() == b"binding.py:7: 100%s %n"
    assert set_error(Site(), ERR_USER, None) == ERR_USER and last_error() == b"failed"
    with opened() as (_, stream):
        assert fail(HERE, stream, ERR_USER, b"50%d") == ERR_USER
        set_error(HERE, ERR_INVALID, b"another")
        assert wait(HERE, stream) == ERR_USER and last_error() == b"binding.py:7: 50%d"


def test_constants_are_found_by_name():
    assert constant(b"FERRY_ZERO") == c_size_t(-2).value
    assert (constant(b"FERRY_MAX_ARGUMENTS"), constant(b"FERRY_REFUSED_TYPE")) == (64, 15)
    assert constant(b"FERRY_MAX_TYPO") == 0 and last_status() == ERR_INVALID and b"FERRY_MAX_TYPO" in last_error()
    assert constant(None) == 0


run_cases(globals())
