"""Builds each kernel in src/fastpoly as an extension module for the stable ABI of CPython 3.11.

A free-threaded Python has no stable ABI, and gets modules for its own version.
FASTPOLY_SANITIZE=1 builds with AddressSanitizer, UBSan and Cython's bounds checks.
"""

import multiprocessing
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path("src")
HEADERS = sorted(SOURCE.rglob("*.h"))
SANITIZE = os.environ.get("FASTPOLY_SANITIZE") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if SANITIZE else []
# Named here because CFLAGS in the environment replaces Python's own flags, and on Windows it has none for GCC.
OPTIMISE = ["-O1", "-g1", "-fno-wrapv"] if SANITIZE else ["-O3", "-g0", "-fwrapv", "-DNDEBUG"]
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")

# Clang's `flatten` goes only one call deep, which would leave the hot loops on the baseline CPU path.
CLANG_FLAGS = ["-DCYTHON_INLINE=inline __attribute__((always_inline))"]
# GCC cannot align the stack for AVX on Windows, yet may spill there with moves that need it.
MINGW_FLAGS = ["-DMS_WIN64", "-Wa,-muse-unaligned-vector-move"]
NEEDS_MINGW = """
fastpoly's kernels are written for GCC or Clang, and Microsoft's compiler cannot build them.
Install a wheel, or else MinGW-w64, and try again with its gcc on the PATH:
  with MSYS2:  pacman -S mingw-w64-ucrt-x86_64-gcc     (then add C:\\msys64\\ucrt64\\bin to the PATH)
  with conda:  conda install -c conda-forge gcc
"""


def ask(compiler, *question):
    return subprocess.run([compiler, *question], capture_output=True, text=True, errors="replace")


def predefined_macros(command):
    """The words of a compiler's `#define` lines. Clang preprocesses for one `-arch` only, so the first is kept."""
    later = [at for at, word in enumerate(command) if word == "-arch"][1:]
    command = [word for at, word in enumerate(command) if at not in later and at - 1 not in later]
    try:
        answer = ask(*command, "-dM", "-E", "-x", "c", os.devnull)
    except OSError as error:
        sys.exit(f"fastpoly needs GCC or Clang, but cannot run {command[0]}: {error}")
    if answer.returncode or "__GNUC__" not in answer.stdout.split():
        sys.exit(
            f"fastpoly needs GCC or Clang, but this did not list their macros: {answer.args}\n{answer.stderr}"
        )
    return answer.stdout.split()


class BuildKernels(build_ext):
    def run(self):
        if sys.platform == "win32":
            compiler = shutil.which(os.environ.get("CC", "gcc"))
            if compiler is None or not ask(compiler, "-dumpmachine").stdout.startswith("x86_64-w64-"):
                sys.exit(NEEDS_MINGW)
            self.compiler = "mingw32"
        super().run()

    def get_libraries(self, extension):
        if sys.platform == "win32" and STABLE_ABI:
            return [*extension.libraries, "python3"]  # not the DLL of this one version
        return super().get_libraries(extension)

    def build_extensions(self):
        macros = predefined_macros(self.compiler.compiler_so)
        for extension in self.extensions:
            if "__clang__" in macros:
                extension.extra_compile_args = [*extension.extra_compile_args, *CLANG_FLAGS]
            if "_WIN64" in macros:
                extension.extra_compile_args = [*extension.extra_compile_args, *MINGW_FLAGS]
                extension.extra_link_args = ["-static"]  # so that no DLL of MinGW's is needed
        super().build_extensions()


extensions = [
    Extension(
        ".".join(source.relative_to(SOURCE).with_suffix("").parts),
        [source.as_posix()],
        include_dirs=sorted({header.parent.as_posix() for header in HEADERS}),
        depends=[header.as_posix() for header in HEADERS],
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if STABLE_ABI else [],
        py_limited_api=STABLE_ABI,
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
    # A process that is not forked would run this script again.
    nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
    compiler_directives={
        "language_level": 3,
        "boundscheck": SANITIZE,
        "wraparound": False,
        "initializedcheck": SANITIZE,
        "cdivision": True,
        "auto_pickle": False,
        "binding": False,
        "embedsignature": False,
        "freethreading_compatible": True,
    },
)

setup(
    ext_modules=compiled,
    cmdclass={"build_ext": BuildKernels},
    options={
        "bdist_wheel": {"py_limited_api": "cp311"} if STABLE_ABI else {},
        "build_ext": {"parallel": os.cpu_count()},
    },
)
