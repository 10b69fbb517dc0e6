# A=markov_game picks one assignment or group. Without it, a target covers them all.
A ?=
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: help setup data sync hints release grade feedback report export attention audit serve lab demo test test-heavy test-oldest lint bench

help: ## List the targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / {printf "  make %-12s %s\n", $$1, $$2}' Makefile
	@echo "Add A=markov_game to pick one assignment."

setup: $(READY) ## Create .venv with the pinned packages

$(READY): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@

data: ## Download the real data sets into data/
sync: ## Fill the source notebooks' definitions from solutions/
hints: ## Let the visible checks name the known mistakes
release: ## Generate the student versions
grade: ## Grade what is new or stale in submitted/
feedback: ## Write a feedback page for each submission
report: ## Write the class report
export: ## Write the marks as CSV
attention: ## List what needs a human look
audit: ## Test the tests on right answers and known mistakes
data sync hints release grade feedback report export attention audit: $(READY)
	$(BIN)/autograder $@ $(A)

serve: $(READY) ## Mark written answers in the browser
	$(BIN)/autograder serve

lab: $(READY) ## Open the course in JupyterLab, with formgrader
	$(BIN)/jupyter lab --allow-root

demo: $(READY) ## Grade a sample class of 30 in a scratch course
	$(BIN)/autograder demo $(A)

test: $(READY) ## Run the tests
	@$(BIN)/python -m compileall -q autograder  # Once, even where Python is told to keep no bytecode.
	$(BIN)/pytest --numprocesses auto --dist loadgroup

test-heavy: $(READY) ## Run the tests that need PostgreSQL or much time
	$(BIN)/pytest -m heavy --numprocesses auto --dist loadgroup

# Naming these makes the install fail if a range stops admitting them.
OLDEST := numpy==1.26.0 pandas==2.1.0 matplotlib==3.8.0 ipython==8.10.0 sqlalchemy==2.0.0 nbgrader==0.9.3
OLDEST += click==8.2.1  # Before that, its test runner mixes stderr into stdout.
OLDEST += mistune==3.0.2  # Later ones break the oldest nbconvert.
OLDEST_TESTS := tests/checks tests/sandbox/test_wire.py tests/grading/test_idioms.py \
	tests/grading/test_changed_libraries.py tests/grading/test_commands.py \
	tests/gradebook/test_upgrade.py tests/reports/test_feedback.py tests/lms/test_sheets.py \
	tests/lms/test_times.py tests/lms/test_week.py tests/web/test_access.py \
	tests/week/test_students_package.py \
	tests/course/test_assignments.py::test_the_model_answer_earns_every_point_and_the_release_none

test-oldest: $(READY) ## Run the tests that lean on libraries, on the oldest versions allowed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/oldest
	echo torch | $(BIN)/uv pip install --quiet --python build/oldest \
		--resolution lowest-direct --excludes /dev/stdin --editable '.[course]' $(OLDEST) \
		$$(grep -E '^(hypothesis|playwright|pytest|pytest-xdist)==' requirements.txt)
	build/oldest/bin/pytest --numprocesses auto --dist loadgroup --disable-warnings \
		-k 'not autodiff and not project_digits' $(OLDEST_TESTS)

lint: $(READY) ## Run ruff, mypy and import-linter, and check that generated files are current
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/autograder sync --check
	$(BIN)/autograder release --check

bench: $(READY) ## Time the commands beside stock nbgrader
	$(BIN)/python -m benchmarks
