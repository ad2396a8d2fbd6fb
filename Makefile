# Each target first installs what it needs into .venv. PYTHON names the interpreter that .venv is made from.
# By default it is that of .python-version, since the voices' ONNX Runtime has no build for a later one.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
# Modules and relative paths only, so that the folder's name may hold a space or an apostrophe.
RUN = .venv/bin/python

.PHONY: lecture studio narrated test bench bench-speech gallery

lecture: .venv/installed
	$(RUN) -m seqbayes render

studio: .venv/installed
	$(RUN) -m seqbayes studio

narrated: .venv/installed-voice
	$(RUN) -m seqbayes render --narrate

# Firefox decodes H.264 with FFmpeg's libraries.
test: .venv/installed-dev
	@sh system-packages.sh "$(PYTHON)" chromium firefox-esr ffmpeg fonts-noto-cjk
	$(RUN) -m ruff check .
	$(RUN) -m ruff format --check .
	$(RUN) -m mypy
	$(RUN) -m pytest -q -n auto --maxprocesses 8 --dist worksteal

bench: .venv/installed-bench
	@sh system-packages.sh "$(PYTHON)" chromium ffmpeg
	$(RUN) benchmarks/run.py

bench-speech: .venv/installed-bench-speech
	@sh system-packages.sh "$(PYTHON)" fonts-noto-cjk
	$(RUN) benchmarks/speech.py

gallery: .venv/installed-dev
	@sh system-packages.sh "$(PYTHON)" chromium fonts-noto-cjk
	$(RUN) docs/gallery.py

.venv/installed: pyproject.toml
	@sh system-packages.sh "$(PYTHON)"
	$(RUN) -c "import pip" 2>/dev/null || "$(PYTHON)" -m venv .venv
	@# pycairo's build fails if Python's path holds an apostrophe, so there it is built in a temporary environment.
	@case "$$(pwd -P)" in *\'*) \
		scratch=$$(mktemp -d) && trap 'rm -r "$$scratch"' EXIT && "$(PYTHON)" -m venv "$$scratch" && \
		"$$scratch/bin/python" -m pip wheel --disable-pip-version-check --wheel-dir "$$scratch" pycairo && \
		$(RUN) -m pip install --disable-pip-version-check "$$scratch"/*.whl;; \
	esac
	$(RUN) -m pip install --disable-pip-version-check -e .
	@touch $@

.venv/installed-%: .venv/installed
	$(RUN) -m pip install --disable-pip-version-check --quiet -e ".[$*]"
	@touch $@
