cdef const void* kernel_table(str kernel, int kind) except NULL
