#!/usr/bin/env bash
# Installs libgc 8.0 and glibc 2.17 from conda-forge unless they are there, and prints a value for
# PERFDATA_OLD_LIBRARIES.
set -euo pipefail

# shellcheck source=tools/conda.sh
source "$(dirname "$0")/conda.sh"

conda_environment libgc-8.0 --no-deps bdw-gc=8.0 >/dev/null
dirname "$(conda_environment glibc-2.17 --no-deps sysroot_linux-64=2.17)"
