# cython: language_level=3
"""Shows a field of a compiled class as a read-only slot, like those of `__slots__`.

The interpreter reads a slot inline. A property, which is all that Cython makes, costs a lookup
and a call.
"""

from cpython.object cimport PyObject, PyTypeObject

cdef extern from "<structmember.h>":
    enum: T_OBJECT_EX, READONLY
    ctypedef struct PyMemberDef:
        const char* name
        int type
        Py_ssize_t offset
        int flags
        const char* doc
    object PyDescr_NewMember(PyTypeObject* cls, PyMemberDef* member)
    void PyType_Modified(PyTypeObject* cls)
    PyObject* Py_True
    PyObject* Py_False


cdef inline int add_slot(
    object cls, PyMemberDef* member, const char* name, Py_ssize_t offset, const char* doc
) except -1:
    """The field at `offset` is a `PyObject*`. `member` must last as long as the class."""
    cdef PyTypeObject* owner = <PyTypeObject*>cls
    member[0] = PyMemberDef(name, T_OBJECT_EX, offset, READONLY, doc)
    (<dict>owner.tp_dict)[name.decode()] = PyDescr_NewMember(owner, member)
    PyType_Modified(owner)
    return 0
