#!/usr/bin/env bash
# Installs OpenSSH from conda-forge unless it is there, and prints a value for PERFDATA_SSHD. The distribution's
# package would start a server for the whole machine.
set -euo pipefail

# shellcheck source=tools/conda.sh
source "$(dirname "$0")/conda.sh"

echo "$(conda_environment openssh openssh)/bin/sshd"
