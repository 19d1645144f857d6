# Every target sets up what it needs in .venv, given Python 3.11 or later, make and a C compiler.
#
#   make demo       build and install the package, then solve the two founding problems
#   make test       run the tests; ARGS go to pytest, as in ARGS="-m slow"
#   make bench      run the benchmarks beside their peers; ARGS go to pytest, as in ARGS="-k tiling"
#   make lint       check style, types and stubs
#   make docs       build the manual as a site in build/docs/html; any warning is an error
#   make sanitize   run the tests on a separate build with AddressSanitizer and UBSan (Linux, GCC)
#   make wheel      build the sdist and the wheel, then install and run them outside the checkout
#   make cross      build the wheels for Windows and Arm, and test them under Wine and qemu; ARGS go to pytest
#   make clean      remove .venv and all that was built

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
KERNELS := setup.py $(shell find src -name '*.pyx' -o -name '*.pxd' -o -name '*.h')
MODULES := $(subst /,.,$(patsubst src/%.pyx,%,$(filter %.pyx,$(KERNELS))))
CHECKED := $(CURDIR)/build/sanitize

.PHONY: demo test bench lint docs sanitize wheel cross clean
.NOTPARALLEL:

demo: $(VENV)/kernels.done
	$(BIN)/fastpoly demo

test: $(VENV)/kernels.done $(VENV)/test.group
	$(BIN)/python -m pytest $(ARGS)

bench: $(VENV)/kernels.done $(VENV)/test.group $(VENV)/bench.group
	@$(MAKE) --no-print-directory $(VENV)/peers.group || echo "Peers that are not installed will be skipped."
	$(BIN)/python -m pytest -c pyproject.toml bench $(ARGS)

lint: $(VENV)/kernels.done $(VENV)/test.group $(VENV)/lint.group
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(filter %.pyx %.pxd,$(KERNELS))
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml --allowlist .ci/stubtest-allowlist $(MODULES)

docs: $(VENV)/kernels.done $(VENV)/docs.group
	$(BIN)/python -m docs.site.build

# Python's own allocator would hide errors from the sanitizers, and pytest's usual capture their reports.
# libstdc++ is preloaded for the extensions of test dependencies that throw C++ exceptions.
SANITIZED = FASTPOLY_SANITIZE=1 PYTHONPATH="$(CHECKED)/lib" PYTHONMALLOC=malloc \
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so.6)" \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1

sanitize: $(VENV)/installed.done $(VENV)/test.group
	rm -rf "$(CHECKED)"
	FASTPOLY_SANITIZE=1 $(BIN)/python setup.py -q build --build-base "$(CHECKED)" --build-lib "$(CHECKED)/lib"
	$(SANITIZED) $(BIN)/python -c "import fastpoly._core.cpu as m; assert '/sanitize/' in m.__file__, m"
	$(SANITIZED) $(BIN)/python -m pytest --capture=sys -m "not slow and not no_sanitizer" $(ARGS)

wheel: $(VENV)/build.group $(VENV)/wheel.group
	PATH="$(CURDIR)/$(BIN):$$PATH" bash .ci/wheel

cross: $(VENV)/build.group $(VENV)/wheel.group
	PATH="$(CURDIR)/$(BIN):$$PATH" bash .ci/cross $(ARGS)

clean:
	rm -rf $(VENV) build dist wheelhouse src/*.egg-info $$(find src -name '*.so')

$(VENV)/created.done:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Set PYTHON to Python 3.11 or later.')"
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) "pip>=25.1"
	@touch $@

# One for each of the dependency groups in pyproject.toml.
$(VENV)/%.group: pyproject.toml $(VENV)/created.done
	$(INSTALL) --group $*
	@touch $@

# The install is editable, so only a changed kernel needs building again.
$(VENV)/installed.done: $(VENV)/build.group
	$(INSTALL) --no-build-isolation --editable .
	@touch $@ $(VENV)/kernels.done

$(VENV)/kernels.done: $(KERNELS) | $(VENV)/installed.done
	@test -z "$$(find $(KERNELS) -newer $@)" || $(BIN)/python setup.py -q build_ext --inplace
	@touch $@
