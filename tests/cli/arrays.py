"""Arrays as NumPy writes them, through the device and back."""

import io
import warnings
from pathlib import Path

from harness import BODY, assert_same, hold, np, run_cases

warnings.filterwarnings("ignore", "Stored array in format")


def check(name, array, version=None):
    """The device gets C order and the host's byte order, and the saved file has the input's shape and type."""
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    hold(name, "in.npy", "--output", f"{name}=out.npy", "--output", f"{name}=out.bin")
    expected = array.astype(array.dtype.newbyteorder("="))
    assert_same(np.load("out.npy"), expected)
    assert_same(np.fromfile("out.bin", expected.dtype), expected.ravel("C"))


def refuse(name, array, *says):
    np.save("in.npy", array)
    hold(name, "in.npy", code=1, says=[f"parameter '{name}'", "in.npy", *says])


def test_every_version_and_byte_order_is_read():
    for version in [(1, 0), (2, 0), (3, 0)]:
        for order in "<>":
            check("floats", np.arange(6).astype(order + "f4"), version)
    for dtype in [">i2", ">u8", ">f8", ">c16"]:
        check("any", np.arange(1, 4).astype(dtype))


def test_fortran_order_becomes_c_order():
    check("ints", np.arange(6, dtype="i4").reshape(2, 3).T)
    check("ints", np.asfortranarray(np.arange(120).astype(">i4").reshape(2, 3, 1, 4, 5)))


def test_empty_arrays_and_single_values_keep_their_shape():
    check("floats", np.zeros(0, "f4"))
    check("floats", np.zeros((3, 0, 2), ">f4"))
    check("floats", np.array(2.5, "f4"))


def test_types_that_mean_the_same_fit():
    check("bytes", np.array([True, False, True]))
    check("ints", np.array([1, 2**32 - 1], "u4"))
    check("halves", np.array([0.1, -65504], ">f2"))
    check("pairs", np.array([1 + 2j, 3 - 4j], ">c8"))
    check("pairs", np.arange(6, dtype="f4").reshape(3, 2))
    check("triples", np.arange(8, dtype="f4").reshape(2, 4))


def test_records_fit_a_struct_of_their_size():
    bodies = np.array([(1, 2, (3, 4)), (5, 6, (7, 8))], BODY)
    check("bodies", bodies)
    check("bodies", bodies.astype(BODY.newbyteorder(">")))
    nested = np.dtype([(("title", "it's '>i4'"), ">i4"), ("inner", [("a", ">i2"), ("b", "<i2")], (3,))])
    check("bodies", np.arange(32, dtype="u1").view(nested))
    for name in ["größe", "質量"]:
        check("bodies", np.arange(32, dtype="u1").view([(name, ">u8", (2,))]))


def test_a_header_too_long_for_version_1_is_read_and_written():
    np.save("in.npy", np.ones(1, [(f"field{i}", "u1") for i in range(4000)]))
    hold("any", "in.npy", "--output", "any=out.npy")
    saved = Path("out.npy").read_bytes()
    start = 12 + int.from_bytes(saved[8:12], "little")
    assert saved[6] == 2 and saved[start:] == b"\1" * 4000 and b"('field3999', '|u1')]" in saved


def test_a_wrong_dtype_is_refused_with_the_remedy():
    refuse("floats", np.zeros(4), "float64", "astype(numpy.float32)")
    refuse("floats", np.zeros(4, "u1"), "uint8")
    refuse("floats", np.zeros(4, "i4"), "int32")
    refuse("bytes", np.zeros(4, "f4"), "astype(numpy.uint8)")
    refuse("ints", np.zeros(4, "i8"), "int64")
    refuse("halves", np.zeros(4, "u2"), "astype(numpy.float16)")
    refuse("pairs", np.zeros(4, "c16"), "complex128")
    refuse("floats", np.array(["1"]), "str")
    refuse("any", np.array([{}]), "Python objects")
    refuse("bodies", np.zeros(16, [("tag", "i1"), ("id", "i4"), ("position", "f4", 2)]), "13-byte", "align=True")


def test_an_array_that_is_no_whole_vectors_is_refused():
    refuse("pairs", np.zeros(3, "f4"), "3 numbers", "vectors of 2")
    refuse("triples", np.zeros((4, 3), "f4"), "last axis to 4")


def test_a_damaged_file_is_refused_by_name():
    np.save("whole.npy", np.zeros(4, "f4"))
    np.savez("archive.npz", np.zeros(4, "f4"))
    whole = Path("whole.npy").read_bytes()
    for name, content, says in [
        ("a.npy", whole[:-1], "cut short"),
        ("a.npy", whole[:50], "cut short"),
        ("a.npy", whole + whole, "more than one array"),
        ("a.npy", b"", "empty"),
        ("a.csv", b"1,2\n", "must end in .bin"),
        ("a.npz", Path("archive.npz").read_bytes(), "numpy.save"),
        ("a.bin", b"12345", "5 bytes"),
        ("a.bin", whole, "Name it .npy"),
    ]:
        Path(name).write_bytes(content)
        hold("floats", name, code=1, says=["parameter 'floats'", name, says])
    hold("floats", "absent.npy", code=1, says=["parameter 'floats'", "absent.npy", "No such file"])


def test_an_array_can_come_through_a_pipe():
    array = np.arange(100_000, dtype="i4")
    content = io.BytesIO()
    np.save(content, array)
    hold("ints", "/dev/stdin", "--output", "ints=out.npy", input=content.getvalue())
    assert_same(np.load("out.npy"), array)


run_cases(globals())
