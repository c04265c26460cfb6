"""Chooses, at import, which build of the kernels this process runs."""

import importlib
import importlib.util
import os

from cpython.pycapsule cimport PyCapsule_GetPointer

from cardcore.errors import OptionError, quote

cdef extern from *:
    """
    #include "cardcore/base/cpu.h"

    #define CARDCORE_HAS_ALL(word, bits) (((word) & (bits)) == (bits))

    /* Not every toolchain links the library that __builtin_cpu_supports needs. */
    static int cardcore_best_path(void) {
    #ifdef __x86_64__
        /* The registers that the operating system must save. */
        const unsigned avx_state = 0x06, avx512_state = 0xE6;
        unsigned a, b, c, d, saved;
        if (!(__get_cpuid(1, &a, &b, &c, &d)
              && CARDCORE_HAS_ALL(c, bit_POPCNT | bit_OSXSAVE | bit_AVX)))
            return 0;
        __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
        if (!(CARDCORE_HAS_ALL(saved, avx_state) && cardcore_has_lzcnt()
              && __get_cpuid_count(7, 0, &a, &b, &c, &d)
              && CARDCORE_HAS_ALL(b, bit_AVX2 | bit_BMI | bit_BMI2)))
            return 0;
        if (!(CARDCORE_HAS_ALL(saved, avx512_state)
              && CARDCORE_HAS_ALL(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL)))
            return 1;
        return 2;
    #else
        return 0;
    #endif
    }
    """
    int best_path "cardcore_best_path"()

cdef extern from *:
    """
    #ifdef __clang__
    #define CARDCORE_COMPILER "clang " __clang_version__
    #else
    #define CARDCORE_COMPILER "gcc " __VERSION__
    #endif
    """
    const char* CARDCORE_COMPILER

PATHS = ("baseline", "avx2", "avx512")
# Only these have loops that fill 64 bytes, so the others serve AVX-512 with their AVX2 builds.
# setup.py reads this line.
cdef tuple WIDE_KERNELS = ("features", "learning", "playouts")


def compiler():
    """Return the name and version of the C compiler that built the package."""
    return CARDCORE_COMPILER.decode().strip()


cdef bint was_built(str path) except -1:
    package = f"cardcore._kernels.{path}"
    find = importlib.util.find_spec
    return bool(find(package) and find(f"{package}.playouts"))


cdef tuple usable_paths = tuple([path for path in PATHS[:best_path() + 1] if was_built(path)])
if not usable_paths:
    raise ImportError("this installation of cardcore has no kernels that this CPU can run")


def supported_paths():
    """Return the paths that were built and that this CPU can run, slowest first."""
    return usable_paths


cdef str asked = os.environ.get("CARDCORE_CPU", "").strip().lower() or PATHS[-1]
# A wrong name is refused when the first game is made. The command line could not catch an error
# from the import.
cdef tuple allowed = PATHS[:PATHS.index(asked) + 1] if asked in PATHS else ()
cdef str chosen_path = ([path for path in usable_paths if path in allowed] or usable_paths[:1])[-1]
cdef dict loaded = {}


def cpu_path():
    """Return the instruction set in use: "baseline", "avx2" or "avx512".

    It is the best that the CPU has, unless the variable CARDCORE_CPU lowered it before import.
    """
    if asked not in PATHS:
        raise OptionError(f"CARDCORE_CPU is {quote(asked)}, but must be one of {', '.join(PATHS)}")
    return chosen_path


def load_kernel(str kernel):
    """Import a module of `_kernels`, as built for the path in use."""
    if kernel not in loaded:
        path = "avx2" if chosen_path == "avx512" and kernel not in WIDE_KERNELS else chosen_path
        loaded[kernel] = importlib.import_module(f"cardcore._kernels.{path}.{kernel}")
    return loaded[kernel]


cdef const void* kernel_vtable(str kernel, int kind) except NULL:
    return PyCapsule_GetPointer(load_kernel(kernel).vtable(kind), NULL)
