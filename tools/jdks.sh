#!/usr/bin/env bash
# Installs JDK 8, 11, 17, 21 and 25 from conda-forge unless they are there, and prints a value for PERFDATA_JDKS.
set -euo pipefail

# Tests run JVMs as other users too, who cannot enter root's home.
if ((EUID == 0)); then
    cache=/var/cache/perfdata
else
    cache=${XDG_CACHE_HOME:-$HOME/.cache}/perfdata
fi

homes=()
for version in 8 11 17 21 25; do
    home=$cache/jdk$version
    if [[ ! -x $home/bin/jstat ]]; then
        command -v micromamba >/dev/null || { echo "Install micromamba, which fetches the JDKs." >&2 && exit 1; }
        echo "Installing JDK $version in $home" >&2
        rm -rf "$home"
        micromamba create --quiet --yes --prefix "$home" --channel conda-forge --no-deps "openjdk=$version" >&2
    fi
    homes+=("$home")
done
(IFS=: && echo "${homes[*]}")
