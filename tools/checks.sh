# shellcheck shell=bash
# The steps that `./dev test` and .ci/run are made of, and the count of their results.

# The distribution's own Python is the one that sees the distribution's pytest.
python=${PYTHON:-/usr/bin/python3}
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1
# Compiling each target as one unit reads the headers once, which takes a third of the time.
unity=(-Dunity=on -Dunity_size=1000)

# Each run of pytest adds its counts to the tally, and each step that fails adds its name.
begin_tally() {
    PERFDATA_TALLY=$(mktemp -p "$PWD" build-tally.XXXXXX)
    export PERFDATA_TALLY
    trap 'rm -f "$PERFDATA_TALLY"' EXIT
}

# step COMMAND...: runs it, and goes on whether or not it fails.
step() {
    echo "=== $* (from $SECONDS s)"
    "$@" || echo "FAILED: $*" >>"$PERFDATA_TALLY"
    echo "=== $* (until $SECONDS s)"
}

# Prints the counts, and fails if a step did. If steps failed but no test did, each such step counts as a failure.
end_tally() {
    awk '/^FAILED/ { print; steps++; next } { passed += $1; failed += $2; skipped += $3 }
        END { printf "%d passed, %d failed, %d skipped\n", passed, failed ? failed : steps, skipped; exit steps > 0 }' \
        "$PERFDATA_TALLY"
}

# new_build FOLDER MESON_OPTION...: builds everything from nothing, in the background of whatever else runs.
new_build() {
    rm -rf "$1"
    local log
    log=$(meson setup "$1" -Dtests=true -Dwerror=true "${@:2}") || { echo "$log" >&2 && return 1; }
    nice ninja -C "$1" -j "$(nproc)" --quiet
}

# test_build FOLDER PYTEST_ARGUMENT...
test_build() {
    PERFDATA_BUILD=$1 "$python" -m pytest -q "${@:2}"
}

# test_in_parts FOLDER PYTEST_ARGUMENT...: first the tests that can share the machine, then the others one by one.
test_in_parts() {
    local status=0
    test_build "$@" --part=parallel -n auto || status=1
    test_build "$@" --part=quiet || status=1
    return "$status"
}

# with_clang_22 COMMAND...: runs it with Clang as the compiler, on GCC's C++ library.
with_clang_22() {
    local library
    library=$(tools/gcc_library.sh) || return
    CC="clang-22 $library" CXX="clang++-22 $library" "$@"
}

# variant NAME TESTS MESON_OPTION...: builds into a folder of its own, and runs the tests below TESTS on it.
variant() {
    new_build "build-$1" "${unity[@]}" "${@:3}" && test_build "build-$1" "$2" --part=parallel -n auto
}

# fuzz_and_sanitize MESON_OPTION...: one build by Clang serves the fuzzers and the tests marked `sanitized`.
# Its programs are large, and LLD links them ten times faster.
fuzz_and_sanitize() {
    CC_LD=lld-22 CXX_LD=lld-22 with_clang_22 new_build build-fuzz "${unity[@]}" -Dfuzzers=true -Db_sanitize=address,undefined \
        -Db_lundef=false -Dcpp_args='-gline-tables-only -D_GLIBCXX_ASSERTIONS' "$@" &&
        test_build build-fuzz --part=sanitized -n auto
}
