# shellcheck shell=bash
# Finds out, before anything is installed, whether this system's build tools are new enough.

# version_of PACKAGE COMMAND...: what the command prints if it is installed, else the version that apt would install.
version_of() {
    if command -v "$2" >/dev/null; then
        "${@:2}"
    elif command -v apt-cache >/dev/null; then
        LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]*:\)\?\([0-9][0-9.]*\).*/\2/p'
    fi
}

# is_older VERSION LEAST: an unknown version is not.
is_older() {
    [[ -n $1 ]] && ! printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort
}

# Says what is too old and how to get a newer one, and then fails.
check_versions() {
    local meson gcc='' advice=()
    # A new container has no package lists yet.
    if command -v apt-cache >/dev/null && [[ -z $(version_of meson meson --version) ]]; then
        as_root apt-get update -qq
    fi
    meson=$(version_of meson meson --version)
    [[ -n ${CXX:-} ]] || gcc=$(version_of g++ g++ -dumpfullversion)
    if is_older "$meson" 1.0; then
        advice+=("Meson $meson is older than 1.0. Get a newer one: sudo apt-get install pipx && pipx install meson"
            "  and then: export PATH=~/.local/bin:\$PATH")
    fi
    if is_older "$gcc" 16; then
        advice+=("GCC $gcc is older than 16. Install g++-16, from your distribution or as https://gcc.gnu.org/install says,"
            "  and then: export CC=gcc-16 CXX=g++-16")
    fi
    ((${#advice[@]} == 0)) || { printf '%s\n' "${advice[@]}" "Nothing was installed." >&2 && return 1; }
}
