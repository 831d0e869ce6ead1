#!/usr/bin/env bash
# lint.sh [--thorough] [FILE...]: lints the given files, or all that git knows. The option is that of tidy.py.
# `./dev lint` prepares the build folder for it.
set -euo pipefail

tidy=(tools/tidy.py)
if [[ ${1:-} == --thorough ]]; then
    tidy+=("$1")
    shift
fi

if (($# > 0)); then
    files=("$@")
else
    mapfile -t files < <(git ls-files --cached --others --exclude-standard ':!tests/data')
fi
status=0

# check PATTERN COMMAND...: gives the command each file whose path matches, on its standard input.
check() {
    local matching
    matching=$(printf '%s\n' "${files[@]}" | grep -E "$1") || return 0
    xargs "${@:2}" <<<"$matching" || status=1
}

check '\.(c|h|cpp|hpp)$' clang-format-22 --dry-run --Werror
check '(\.sh|\.bash|^dev|^\.ci/run)$' shellcheck --external-sources
check '\.py$' flake8
# Tests are exempt from annotations; benchmarks, examples and tools are not.
check '^(tests/benchmarks|examples|tools)/.*\.py$' env MYPYPATH=tests mypy --disallow-untyped-defs \
    --disallow-any-generics --follow-imports=silent --ignore-missing-imports
# Only the distribution's own Node.js looks for the distribution's modules by itself.
check '\.c?js$' env NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs eslint --format unix
check '^collectors/.*\.cjs$' tsc --allowJs --noEmit --checkJs --strict --lib es2020 --typeRoots collectors/node \
    collectors/node/globals.d.ts
check '\.1$' mandoc -T lint -W warning
tools/layers.py || status=1
check '\.(c|cpp)$' "${tidy[@]}" "$PERFDATA_BUILD"
exit "$status"
