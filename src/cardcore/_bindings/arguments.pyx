"""Checks on what Python passes in, made before anything reaches unchecked C."""

import numpy as np
from numpy.random import Generator, SeedSequence

cimport cython
from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS,
    PyBUF_WRITABLE,
    PyBuffer_Release,
    PyObject_CheckBuffer,
    PyObject_GetBuffer,
)
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.sequence cimport PySequence_Check
from libc.stdint cimport int64_t, uint64_t

from cardcore._bindings.entropy cimport fresh_seed

from cardcore._basics.arguments import MAX_COUNT, MAX_THREADS
from cardcore.errors import quote

cdef enum:
    # So short a list is converted whatever the limit, since its shape makes a clearer error.
    SHORT_LIST = 4096
    MOST_DIMENSIONS = 8


cpdef object whole_number(object value, str name):
    """Return a Python or NumPy integer as a plain int. A bool is taken for a mistake."""
    if type(value) is int:
        return value
    if isinstance(value, (bool, np.bool_)) or not PyIndex_Check(value):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    if isinstance(value, np.ndarray) and (value.ndim or value.dtype.kind not in "iu"):
        raise TypeError(
            f"{name} must be an int, not an array of {value.dtype} with shape {value.shape}"
        )
    return PyNumber_Index(value)


cpdef int64_t read_int(object value, str name, int64_t low, int64_t high) except? -1:
    """Return an int from `low` to `high`, both included."""
    number = whole_number(value, name)
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low:,} to {high:,}, not {quote(number)}")
    return number


cpdef uint64_t read_seed(object seed) except? 0:
    """Return the seed as an int: fresh entropy for None, and one word of a NumPy source."""
    if seed is None:
        return fresh_seed()
    if not PyIndex_Check(seed):
        if isinstance(seed, SeedSequence):
            return int(seed.generate_state(1, np.uint64)[0])
        if isinstance(seed, Generator):
            return int(seed.integers(2**64, dtype=np.uint64))
        raise TypeError(
            f"seed must be an int, a SeedSequence, a Generator or None, not {type(seed).__name__}"
        )
    number = whole_number(seed, "seed")
    try:
        return number
    except OverflowError:
        raise ValueError(f"seed must be None or in range(2**64), not {quote(number)}") from None


cpdef int read_threads(object threads) except -1:
    """Return a number of threads."""
    return read_int(threads, "threads", 1, MAX_THREADS)


cpdef int64_t read_count(object n) except -1:
    """Return a number of playouts, deals or worlds."""
    return read_int(n, "n", 0, MAX_COUNT)


cdef Py_ssize_t count_entries(object given, Py_ssize_t most, int depth) except -1:
    """The entries of nested sequences, such as lists and ranges, or some number above `most`."""
    cdef Py_ssize_t count = 0
    if type(given) is int or type(given) is float or isinstance(given, str):
        return 1
    if isinstance(given, np.ndarray):
        return given.size
    if not PySequence_Check(given) or PyObject_CheckBuffer(given) or hasattr(given, "__array__"):
        return 1
    try:
        if len(given) > most or depth > MOST_DIMENSIONS:
            return most + 1
    except OverflowError:
        return most + 1
    except TypeError:
        return 1
    for item in given:
        count += max(1, min(count_entries(item, most, depth + 1), most + 1))
        if count > most:
            break
    return count


cpdef object as_array(object given, str name, Py_ssize_t most):
    """Return `np.asarray(given)`, but refuse a sequence with over `most` entries unconverted.

    An array is not copied, and the caller checks its shape. A framework's own type of numbers, such
    as bfloat16, becomes float32.
    """
    cdef Py_ssize_t room = max(most, <Py_ssize_t>SHORT_LIST)
    if not isinstance(given, np.ndarray) and count_entries(given, room, 0) > room:
        raise ValueError(f"{name} can have at most {most:,} entries, and {quote(given)} has more")
    array = np.asarray(given)
    if array.dtype.kind == "V" and np.can_cast(array.dtype, np.float32):
        return array.astype(np.float32)
    return array


@cython.final
cdef class Output:
    """An array to write into. While this object lives, `data` points to its items."""

    def __dealloc__(self):
        if self.data != NULL:
            PyBuffer_Release(&self.buffer)


cdef int check_output(object out, tuple shape, object dtype) except -1:
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    # A subclass could misreport its shape.
    out = np.asarray(out)
    if out.dtype != dtype:
        raise ValueError(f"out must have dtype {np.dtype(dtype)}, not {out.dtype}")
    if out.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {out.shape}")
    flags = out.flags
    if not flags.writeable:
        raise ValueError("out is read-only")
    if not flags.c_contiguous or not flags.aligned:
        raise ValueError("out must be C-contiguous and aligned, not strided")
    return 0


cdef Output open_output(object out, tuple shape, object dtype):
    """Check the caller's `out`, or make a new array if it is None."""
    cdef Output output = Output.__new__(Output)
    if out is None:
        output.array = target = np.empty(shape, dtype)
    else:
        check_output(out, shape, dtype)
        output.array = out
        target = np.asarray(out)
    PyObject_GetBuffer(target, &output.buffer, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
    output.data = output.buffer.buf
    return output
