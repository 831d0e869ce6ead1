#!/usr/bin/env bash
# nodes.sh [VERSION...]: installs those major versions of Node.js from conda-forge unless they are there, and prints
# a value for PERFDATA_NODES. Without arguments it takes the oldest and the newest that the addon supports.
set -euo pipefail

if ((EUID == 0)); then
    cache=/var/cache/perfdata
else
    cache=${XDG_CACHE_HOME:-$HOME/.cache}/perfdata
fi

(($# > 0)) || set -- 18 26
homes=()
for version in "$@"; do
    home=$cache/node$version
    if [[ ! -x $home/bin/node ]]; then
        command -v micromamba >/dev/null || { echo "Install micromamba, which fetches Node.js." >&2 && exit 1; }
        echo "Installing Node.js $version in $home" >&2
        rm -rf "$home"
        micromamba create --quiet --yes --prefix "$home" --channel conda-forge "nodejs=$version" >&2
    fi
    homes+=("$home")
done
(IFS=: && echo "${homes[*]}")
