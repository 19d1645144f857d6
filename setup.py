"""Builds each kernel in src/fastpoly as an extension module for the stable ABI of CPython 3.11.

FASTPOLY_SANITIZE=1 builds with AddressSanitizer, UBSan and Cython's bounds checks.
"""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")
HEADERS = sorted(SOURCE.rglob("*.h"))
SANITIZE = os.environ.get("FASTPOLY_SANITIZE") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if SANITIZE else []
# Named here because CFLAGS in the environment replaces Python's own optimisation flags.
OPTIMISE = ["-O1", "-g1", "-fno-wrapv"] if SANITIZE else ["-O3", "-g0"]

extensions = [
    Extension(
        ".".join(source.relative_to(SOURCE).with_suffix("").parts),
        [source.as_posix()],
        include_dirs=sorted({header.parent.as_posix() for header in HEADERS}),
        depends=[header.as_posix() for header in HEADERS],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        # No fused multiply-add: estimates steer the choice of engine, and must be equal on every CPU.
        extra_compile_args=[*OPTIMISE, *SANITIZERS, "-ffp-contract=off", "-Wno-unused-function"],
        extra_link_args=SANITIZERS,
    )
    for source in sorted(SOURCE.rglob("*.pyx"))
]

compiled = cythonize(
    extensions,
    build_dir="build/cython-checked" if SANITIZE else "build/cython",
    include_path=["src"],
    compiler_directives={
        "language_level": 3,
        "boundscheck": SANITIZE,
        "wraparound": False,
        "initializedcheck": SANITIZE,
        "cdivision": True,
        "auto_pickle": False,
        "binding": False,
        "embedsignature": False,
    },
)

setup(
    ext_modules=compiled,
    options={"bdist_wheel": {"py_limited_api": "cp311"}, "build_ext": {"parallel": os.cpu_count()}},
)
