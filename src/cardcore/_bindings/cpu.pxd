cdef const void* kernel_vtable(str kernel, int kind) except NULL
