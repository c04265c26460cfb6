"""Compile rollout_cython.pyx, which is in the current folder.

python build_rollout.py build_ext --inplace
"""

from Cython.Build import cythonize
from setuptools import Extension, setup

import cardcore as cc

module = Extension(
    "rollout_cython",
    ["rollout_cython.pyx"],
    include_dirs=[cc.get_include()],
    extra_compile_args=["-O3", "-march=native"],  # for this CPU, as Numba compiles
)
setup(ext_modules=cythonize([module], include_path=[cc.get_include()], build_dir="build"))
