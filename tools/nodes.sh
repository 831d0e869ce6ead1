#!/usr/bin/env bash
# nodes.sh [VERSION...]: installs those major versions of Node.js from conda-forge unless they are there, and prints
# a value for PERFDATA_NODES. Without arguments it takes the oldest and the newest that the addon supports, and 20,
# whose workers differ.
set -euo pipefail

# shellcheck source=tools/conda.sh
source "$(dirname "$0")/conda.sh"

(($# > 0)) || set -- 18 20 26
homes=()
for version in "$@"; do
    homes+=("$(conda_environment "node$version" "nodejs=$version")")
done
(IFS=: && echo "${homes[*]}")
