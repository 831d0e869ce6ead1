#!/usr/bin/env bash
# Installs JDK 8, 11, 17, 21 and 25 from conda-forge unless they are there, and prints a value for PERFDATA_JDKS.
set -euo pipefail

# shellcheck source=tools/conda.sh
source "$(dirname "$0")/conda.sh"

homes=()
for version in 8 11 17 21 25; do
    homes+=("$(conda_environment "jdk$version" --no-deps "openjdk=$version")")
done
(IFS=: && echo "${homes[*]}")
