"""Builds each kernel in src/fastpoly/_core as an extension module for the stable ABI of CPython 3.11.

FASTPOLY_SANITIZE=1 builds with AddressSanitizer, UBSan and Cython's bounds checks.
"""

import os
import re
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CORE = Path("src/fastpoly/_core")
SANITIZE = os.environ.get("FASTPOLY_SANITIZE") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if SANITIZE else []
# Named here because CFLAGS in the environment replaces Python's own optimisation flags.
OPTIMISE = ["-O1", "-g1", "-fno-wrapv"] if SANITIZE else ["-O3", "-g0"]

# Under the stable ABI Cython imports `inspect` just to read these flags, which no Python 3 has changed.
# That would be a quarter of the time of `import fastpoly`.
CODE_FLAGS = {
    "CO_OPTIMIZED": 0x1,
    "CO_NEWLOCALS": 0x2,
    "CO_VARARGS": 0x4,
    "CO_VARKEYWORDS": 0x8,
    "CO_GENERATOR": 0x20,
    "CO_COROUTINE": 0x80,
    "CO_ASYNC_GENERATOR": 0x200,
}


def without_inspect(extension):
    """Give the generated C its flags, and drop the import unless a newer Cython reads others too."""
    extension.define_macros = [*extension.define_macros, *((name, str(n)) for name, n in CODE_FLAGS.items())]
    source = Path(extension.sources[0])
    code = source.read_text("utf-8")
    wanted = set(re.findall(r'__Pyx_init_co_variable\(inspect, "(\w+)"', code))
    lean = code.replace('inspect = PyImport_ImportModule("inspect");', "inspect = Py_NewRef(Py_None);")
    if wanted and wanted <= set(CODE_FLAGS) and lean != code:
        source.write_text(lean, "utf-8")
    return extension


extensions = [
    Extension(
        f"fastpoly._core.{source.stem}",
        [source.as_posix()],
        include_dirs=[CORE.as_posix()],
        depends=[header.as_posix() for header in sorted(CORE.glob("*.h"))],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        # No fused multiply-add: estimates steer the choice of engine, and must be equal on every CPU.
        extra_compile_args=[*OPTIMISE, *SANITIZERS, "-ffp-contract=off", "-Wno-unused-function"],
        extra_link_args=SANITIZERS,
    )
    for source in sorted(CORE.glob("*.pyx"))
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
    ext_modules=list(map(without_inspect, compiled)),
    options={"bdist_wheel": {"py_limited_api": "cp311"}, "build_ext": {"parallel": os.cpu_count()}},
)
