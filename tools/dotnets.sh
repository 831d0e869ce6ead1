#!/usr/bin/env bash
# dotnets.sh [VERSION...]: installs .NET from conda-forge unless it is there, and prints a value for PERFDATA_DOTNETS.
# The default is 6 and 10. The tests need 6, which compiles their workload.
set -euo pipefail

# shellcheck source=tools/conda.sh
source "$(dirname "$0")/conda.sh"

(($# > 0)) || set -- 6 10
roots=()
for version in "$@"; do
    # The SDK has the compiler, and the hosts of self-contained and single-file programs.
    prefix=$(conda_environment "dotnet$version" --no-deps "dotnet-runtime=$version" "dotnet-sdk=$version")
    roots+=("$prefix/lib/dotnet")
done
(IFS=: && echo "${roots[*]}")
