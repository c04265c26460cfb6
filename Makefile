# Each target makes the virtual environment that it needs, under .venv/.
PYTHON ?= python3
ARGS ?=
# The instruction budgets were counted with this Cython. Renew them with it: `make budgets`.
CYTHON := Cython==3.3.2
TARGETS ?= linux-x86_64 linux-aarch64 windows-x86_64

SOURCES := pyproject.toml setup.py $(shell find src python -type f \
	! -name '*.so' ! -name '*.pyd' ! -name '*.pyc' ! -name '.*' ! -path '*.egg-info/*')
PIP := -m pip --quiet --disable-pip-version-check
RUN := .venv/run/bin
DEV := .venv/dev/bin
CROSS := .venv/cross/bin

.PHONY: run test lint bench versus guard budgets sanitize fuzz wheels clean

run: .venv/run/installed
	@for game in hearts jinx quinto 4a4; do $(RUN)/cardcore simulate $$game --deals 2000000 && echo || exit; done

test: .venv/dev/installed
	$(DEV)/python -m pytest $(ARGS)

lint: .venv/dev/installed
	$(DEV)/ruff check
	$(DEV)/ruff format --check
	PATH="$(abspath $(DEV)):$$PATH" cython-lint $$(find src examples tests bench -name '*.pyx' -o -name '*.px[di]')
	$(DEV)/mypy
	$(DEV)/python .ci/manual_types.py
	$(DEV)/python -m mypy.stubtest --mypy-config-file pyproject.toml --allowlist .ci/stubtest-allowlist \
		$(subst /,.,$(patsubst src/%.pyx,%,$(wildcard src/cardcore/_bindings/*.pyx)))

bench: .venv/dev/installed
	$(DEV)/python -m pytest bench $(ARGS)

versus: .venv/dev/installed
	$(DEV)/python -m bench.versus $(ARGS)

guard: .venv/dev/installed
	$(DEV)/python -m bench.guard $(ARGS)

budgets: .venv/dev/installed
	$(DEV)/python -m bench.guard --renew $(ARGS)

sanitize: .venv/dev/installed
	.ci/sanitize $(DEV)/python $(ARGS)

fuzz: .venv/dev/installed
	$(DEV)/python -m pip install --quiet atheris
	for target in tests/fuzz/fuzz_*.py; do $(DEV)/python $$target -max_total_time=60 $(ARGS) || exit; done

# auditwheel names the oldest glibc that a wheel can run on.
wheels: .venv/cross/ready
	for target in $(TARGETS); do \
		CARDCORE_TARGET=$$target $(CROSS)/python $(PIP) wheel --no-deps --no-build-isolation --wheel-dir dist . || exit; \
	done
	for wheel in $$(find dist -name '*manylinux*.whl'); do \
		$(CROSS)/auditwheel show --json $$wheel | grep -E '"overall_tag": "manylinux_2_(5|12|17)_' || exit; \
	done

clean:
	rm -rf .venv build dist python/*.egg-info python/cardcore/_kernels python/cardcore/_bindings/*.so

# The tools stay between builds. In pip's own fresh environment everything would be compiled anew.
TOOLS_build := build
TOOLS_cross := build wheels
.venv/build/ready .venv/cross/ready: .venv/%/ready: pyproject.toml Makefile
	test -x $(@D)/bin/python || $(PYTHON) -m venv $(@D)
	$(@D)/bin/python .ci/requirements.py $(TOOLS_$*) >$(@D)/requirements.txt
	$(@D)/bin/python $(PIP) install --requirement $(@D)/requirements.txt $(CYTHON)
	@touch $@

# One wheel serves all the environments.
.venv/wheel/built: .venv/build/ready $(SOURCES)
	@echo "Compiling cardcore. The first time takes a few minutes."
	rm -rf $(@D)
	.venv/build/bin/python $(PIP) wheel --no-deps --no-build-isolation --wheel-dir $(@D) .
	@touch $@

EXTRAS_dev := [dev]
.venv/%/installed: .venv/wheel/built
	test -x $(@D)/bin/python || $(PYTHON) -m venv $(@D)
	$(@D)/bin/python $(PIP) install --force-reinstall --no-deps .venv/wheel/*.whl
	$(@D)/bin/python $(PIP) install "$$(echo .venv/wheel/*.whl)$(EXTRAS_$*)"
	@touch $@
