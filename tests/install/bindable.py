"""Usage: bindable.py LIBFERRY.so [LIBFERRY-FFT.so] [LIBFERRY-MPI.so]

Whatever the public headers offer as an inline function, a variadic function or a macro, a library exports too.
"""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from support.cases import run_cases

LIBRARIES = [Path(name).resolve() for name in sys.argv[1:]]

# These only tell C and C++ about their own types and declarations.
COMPILE_TIME = {"FERRY_API", "FERRY_OPTIONS", "ferry_address_", "ferry_type_of", "ferry_type_of_", "ferry_type_of_element_",
                "ferry_type_of_class_", "ferry_typed_pointer_"}
# These only choose among exported functions by the type of an argument.
DISPATCHERS = {"ferry_arg_of", "ferry_arg_value_", "ferry_take_##name##_", "ferry_launch_at", "ferry_opencl_call_at"}
# ferry_constant is in libferry, which does not know the other libraries' headers.
CONSTANT_FUNCTIONS = {"FERRY_MPI_MAX_TAG": "ferry_mpi_max_tag"}


def headers_of(library):
    part = re.match(r"libferry-(\w+)", library.name)
    return sorted((ROOT / "src" / part[1] if part else ROOT).glob("include/**/*.h"))


def public_code():
    text = "".join(path.read_text() for library in LIBRARIES for path in headers_of(library))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL).replace("\\\n", "")


def exported_functions():
    listing = subprocess.run(["nm", "--dynamic", "--defined-only", *LIBRARIES], check=True, stdout=subprocess.PIPE, text=True)
    return set(re.findall(r" T (ferry_\w+)", listing.stdout))


def macros_in(code):
    """Each name with its parameters, if any, and with the replacements of all its definitions."""
    macros: dict[str, tuple[str, str]] = {}
    for name, parameters, replacement in re.findall(r"^#define (\w+)(\([^)]*\))?(.*)", code, re.MULTILINE):
        macros[name] = (parameters, macros.get(name, ("", ""))[1] + replacement)
    return macros


def names_reached(name, macros):
    reached: set[str] = set()
    waiting = [name]
    while waiting:
        new = set(re.findall(r"\w+", macros.get(waiting.pop(), ("", ""))[1])) - reached
        reached |= new
        # Any call may stamp its site, which says nothing about how it does its work.
        waiting += new - {"FERRY_HERE"}
    return reached


def gaps(code):
    """The names that only C and C++ can use."""
    exported, macros = exported_functions(), macros_in(code)
    libferry = ctypes.CDLL(str(LIBRARIES[0]))
    libferry.ferry_constant.restype = ctypes.c_uint64
    found = set(re.findall(r"\b(ferry_[\w#]+)(?:<\w+>)?\([^(){};]*\)\s*\{", code)) - exported - DISPATCHERS - COMPILE_TIME
    for name in re.findall(r"^FERRY_API [^;(]*?(ferry_\w+)\([^;]*\.\.\.\)", code, re.MULTILINE):
        if re.sub(r"(_at)?$", r"_text\1", name, count=1) not in exported:
            found.add(name)
    for name, (parameters, replacement) in macros.items():
        is_private = name.endswith("_") or not replacement.strip() or not name.lower().startswith("ferry_")
        if is_private or name in COMPILE_TIME | DISPATCHERS or names_reached(name, macros) & (exported | DISPATCHERS):
            continue
        if parameters or not (libferry.ferry_constant(name.encode()) or CONSTANT_FUNCTIONS.get(name) in exported):
            found.add(name)
    return found


def test_the_headers_offer_nothing_that_is_not_exported():
    assert gaps(public_code()) == set(), f"other languages cannot use {sorted(gaps(public_code()))}"


def test_each_kind_of_gap_is_found():
    additions = """
static inline int ferry_inline(int x) { return x; }
FERRY_API_INLINE_ int ferry_not_compiled(int x) { return x; }
static inline int ferry_hidden_(int x) { return x; }
template <typename T> T ferry_template(T x) { return x; }
FERRY_API void ferry_log_at(ferry_site site, const char *format, ...);
#define ferry_twice(x) (2 * (x))
#define ferry_stamped(x) ferry_inline(FERRY_HERE.line + (x))
#define FERRY_MAX_NEW 8
#define ferry_wrapper(stream) ferry_wait(stream)
"""
    assert gaps(public_code() + additions) - gaps(public_code()) == {
        "ferry_inline", "ferry_not_compiled", "ferry_hidden_", "ferry_template", "ferry_log_at", "ferry_twice",
        "ferry_stamped", "FERRY_MAX_NEW"}


run_cases(globals())
