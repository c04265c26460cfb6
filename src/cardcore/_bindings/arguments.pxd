cimport cython
from libc.stdint cimport int64_t, uint64_t


@cython.final
cdef class Output:
    cdef object array
    cdef void* data
    cdef Py_buffer buffer


cpdef object whole_number(object value, str name)
cpdef int64_t read_int(object value, str name, int64_t low, int64_t high) except? -1
cpdef uint64_t read_seed(object seed) except? 0
cpdef int read_threads(object threads) except -1
cpdef int64_t read_count(object n) except -1
cpdef object as_array(object given, str name, Py_ssize_t most)
cdef Output open_output(object out, tuple shape, object dtype)
