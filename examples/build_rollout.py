"""Compile rollout_cython.pyx, which is in the current folder.

python build_rollout.py build_ext --inplace
"""

import platform

from Cython.Build import cythonize
from setuptools import Extension, setup

import cardcore as cc

# For this very CPU, as Numba compiles. Not every compiler for ARM knows the flag.
tuning = ["-march=native"] if platform.machine() == "x86_64" else []
module = Extension(
    "rollout_cython",
    ["rollout_cython.pyx"],
    include_dirs=[cc.get_include()],
    extra_compile_args=["-O3", *tuning],
)
setup(ext_modules=cythonize([module], include_path=[cc.get_include()], build_dir="build"))
