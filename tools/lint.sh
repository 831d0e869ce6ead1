#!/usr/bin/env bash
# Lints the given files, or all that git knows. `./dev lint` prepares the build folder for it.
set -euo pipefail

if (($# > 0)); then
    files=("$@")
else
    mapfile -t files < <(git ls-files --cached --others --exclude-standard)
fi
status=0

# check PATTERN COMMAND...: gives the command each file whose path matches, on its standard input.
check() {
    local matching
    matching=$(printf '%s\n' "${files[@]}" | grep -E "$1") || return 0
    xargs "${@:2}" <<<"$matching" || status=1
}

check '\.(c|h|cpp|hpp)$' clang-format-19 --dry-run --Werror
check '(\.sh|\.bash|^dev|^\.ci/run)$' shellcheck --external-sources
check '\.py$' flake8
# Tests are exempt from annotations; benchmarks, examples and tools are not.
check '^(tests/benchmarks|examples|tools)/.*\.py$' env MYPYPATH=tests mypy --disallow-untyped-defs \
    --disallow-any-generics --follow-imports=silent --ignore-missing-imports
check '\.1$' mandoc -T lint -W warning
check '\.(c|cpp)$' -P "$(nproc)" -n 1 clang-tidy-19 --quiet -p "$PERFDATA_BUILD" \
    --extra-arg=-fno-caret-diagnostics
exit "$status"
