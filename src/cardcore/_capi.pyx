"""Completes the table of cardcore.h with the calls that take Python's objects."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.ref cimport Py_DECREF, Py_INCREF, PyObject
from libc.stdint cimport uintptr_t

from cardcore cimport capi
from cardcore._kernels.capi_types cimport Handle, Slot, is_aligned, is_open
from cardcore._state cimport State
from cardcore._view cimport View, sampler_of
from cardcore.belief.sampler cimport Sampler

from cardcore._cpu import load_kernel

cdef extern from *:
    # capi.pxd gives callers `object` where C has `void*`.
    ctypedef struct ObjectCalls "cardcore_api":
        int (*load)(capi.Position* position, void* state) except -1
        capi.Sampler* (*open_sampler)(void* view) except NULL
        void (*close_sampler)(capi.Sampler* sampler) noexcept

capsule = load_kernel("capi").capsule
cdef ObjectCalls* calls = <ObjectCalls*>PyCapsule_GetPointer(capsule, "cardcore.capi._capsule")
address = <uintptr_t>calls


cdef int load(capi.Position* position, void* given) except -1:
    cdef Slot* slot = <Slot*>position
    state = <object>given
    if not isinstance(state, State):
        raise TypeError(f"state must be a cardcore.State, not {type(state).__name__}")
    if not is_aligned(slot, 8):
        raise ValueError("a position's address must be a multiple of 8, and not 0")
    slot.mark = calls
    slot.legal = (<State>state).so_far.legal
    slot.position = (<State>state).so_far.position
    return 0


cdef capi.Sampler* open_sampler(void* given) except NULL:
    view = <object>given
    if not isinstance(view, View):
        raise TypeError(f"view must be a cardcore.View, not {type(view).__name__}")
    cdef const Sampler* sampler = sampler_of(view)
    cdef Handle* handle = <Handle*>PyMem_Malloc(sizeof(Handle))
    if handle == NULL:
        raise MemoryError
    Py_INCREF(view)
    handle[0] = Handle(handle, sampler, <PyObject*>view)
    return <capi.Sampler*>handle


cdef void close_sampler(capi.Sampler* sampler) noexcept:
    cdef Handle* handle = <Handle*>sampler
    if is_open(handle):
        handle.mark = NULL
        Py_DECREF(<object>handle.view)
        PyMem_Free(handle)


calls.load = load
calls.open_sampler = open_sampler
calls.close_sampler = close_sampler
