# cython: language_level=3
"""Stops Python from making a blank instance of a compiled class."""

cdef extern from *:
    """
    static PyObject* cardcore_refuse_new(PyTypeObject* type, PyObject* args, PyObject* kwargs) {
        (void)args; (void)kwargs;
        return PyErr_Format(PyExc_TypeError, "cannot create '%s' directly: see its docstring",
                            type->tp_name);
    }

    static void cardcore_seal(PyObject* type) {
        ((PyTypeObject*)type)->tp_new = cardcore_refuse_new;
        ((PyTypeObject*)type)->tp_vectorcall = NULL;
    }
    """
    # After this, `Class()` and `Class.__new__(Class)` raise, so no method has to check for an
    # instance that was never filled in. The class's own module still makes instances, since
    # Cython compiles its `Class.__new__(Class)` to a direct call.
    void seal "cardcore_seal"(object cls)
