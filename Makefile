# Each target makes the virtual environment that it needs, under .venv/.
PYTHON ?= python3
ARGS ?=

SOURCES := pyproject.toml setup.py $(shell find src python -type f \
	\( -name '*.py' -o -name '*.pyi' -o -name '*.pyx' -o -name '*.px[di]' -o -name '*.h' \))
RUN := .venv/run/bin
DEV := .venv/dev/bin

.PHONY: run test lint bench versus guard budgets sanitize fuzz clean

run: .venv/run/installed
	@for game in hearts jinx quinto 4a4; do $(RUN)/cardcore simulate $$game --deals 2000000 && echo || exit; done

test: .venv/dev/installed
	$(DEV)/python -m pytest $(ARGS)

lint: .venv/dev/installed
	$(DEV)/ruff check
	$(DEV)/ruff format --check
	PATH="$(abspath $(DEV)):$$PATH" cython-lint $$(find src examples tests bench -name '*.pyx' -o -name '*.px[di]')
	$(DEV)/mypy
	$(DEV)/python -m mypy.stubtest --mypy-config-file pyproject.toml --allowlist .ci/stubtest-allowlist \
		$(subst /,.,$(patsubst src/%.pyx,%,$(wildcard src/cardcore/*.pyx src/cardcore/cpython/*.pyx)))

bench: .venv/dev/installed
	$(DEV)/python -m pytest bench $(ARGS)

versus: .venv/dev/installed
	$(DEV)/python -m bench.versus $(ARGS)

guard: .venv/dev/installed
	$(DEV)/python -m bench.guard

budgets: .venv/dev/installed
	$(DEV)/python -m bench.guard --renew

sanitize: .venv/dev/installed
	.ci/sanitize $(DEV)/python $(ARGS)

fuzz: .venv/dev/installed
	$(DEV)/python -m pip install --quiet atheris
	for target in tests/fuzz/fuzz_*.py; do $(DEV)/python $$target -max_total_time=60 $(ARGS) || exit; done

clean:
	rm -rf .venv build dist python/*.egg-info python/cardcore/_kernels python/cardcore/*.so python/cardcore/cpython/*.so

EXTRAS_dev := [dev]
.venv/%/installed: $(SOURCES)
	test -x $(@D)/bin/python || $(PYTHON) -m venv $(@D)
	@echo "Compiling cardcore. The first time takes a few minutes."
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check ".$(EXTRAS_$*)"
	@touch $@
