# shellcheck shell=bash
# Programs and libraries from conda-forge, kept in a cache.

# conda_environment NAME MICROMAMBA_ARGUMENT...: prints where the packages are. It installs them first, unless it has
# done so for the same arguments.
conda_environment() {
    # Tests run programs as other users too, who cannot enter root's home.
    local cache=/var/cache/perfdata
    ((EUID == 0)) || cache=${XDG_CACHE_HOME:-$HOME/.cache}/perfdata
    local prefix=$cache/$1
    if [[ ! -e $prefix/arguments || $(<"$prefix/arguments") != "${*:2}" ]]; then
        command -v micromamba >/dev/null || { echo "Install micromamba, which fetches $1." >&2 && return 1; }
        echo "Installing $1 in $prefix" >&2
        rm -rf "$prefix"
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "${@:2}" >&2 ||
            { rm -rf "$prefix" && return 1; }
        echo "${*:2}" >"$prefix/arguments"
    fi
    echo "$prefix"
}
