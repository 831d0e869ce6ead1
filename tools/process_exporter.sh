#!/usr/bin/env bash
# Unpacks Debian's prometheus-process-exporter unless it is there, and prints the program's path. Installing the
# package would start an exporter for the whole machine.
set -euo pipefail

folder=${XDG_CACHE_HOME:-$HOME/.cache}/perfdata/process-exporter
program=$folder/usr/bin/prometheus-process-exporter
if [[ ! -x $program ]]; then
    mkdir -p "$folder"
    cd "$folder"
    apt-get download -qq prometheus-process-exporter >&2
    dpkg-deb --extract prometheus-process-exporter_*.deb .
fi
echo "$program"
