"""Chooses, at import, which build of the kernels this process runs."""

import importlib
import os

from cpython.pycapsule cimport PyCapsule_GetPointer

from cardcore.errors import OptionError, quote

cdef extern from *:
    """
    /* The builtin also asks whether the operating system saves the wide registers. Older compilers
       cannot ask for lzcnt, which every CPU with AVX2 has. */
    static int cardcore_best_path(void) {
    #ifdef __x86_64__
        __builtin_cpu_init();
        if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")
              && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt")))
            return 0;
        if (!(__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw")
              && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")))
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


def compiler():
    """Return the name and version of the C compiler that built the package."""
    return CARDCORE_COMPILER.decode().strip()


def supported_paths():
    """Return the paths that this CPU can run, slowest first."""
    return PATHS[:best_path() + 1]


cdef str asked = os.environ.get("CARDCORE_CPU", "").strip().lower() or PATHS[-1]
# A wrong name is refused when the first game is made. The command line could not catch an error
# from the import.
cdef str chosen_path = PATHS[min(PATHS.index(asked), best_path()) if asked in PATHS else 0]


def cpu_path():
    """Return the instruction set in use: "baseline", "avx2" or "avx512".

    It is the best that the CPU has, unless the variable CARDCORE_CPU lowered it before import.
    """
    if asked not in PATHS:
        raise OptionError(f"CARDCORE_CPU is {quote(asked)}, but must be one of {', '.join(PATHS)}")
    return chosen_path


def load_kernel(str kernel):
    """Import a module of `_kernels`, as built for the path in use."""
    return importlib.import_module(f"cardcore._kernels.{chosen_path}.{kernel}")


cdef const void* kernel_table(str kernel, int kind) except NULL:
    return PyCapsule_GetPointer(load_kernel(kernel).table(kind), NULL)
