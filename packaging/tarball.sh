#!/usr/bin/env bash
# tarball.sh BUILD OUTPUT: packs a finished build into a tarball in the folder OUTPUT, and prints its path.
set -euo pipefail
build=$1
output=$2

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
# After an installation through sudo, this log belongs to root.
rm -f "$build/meson-logs/install-log.txt"
meson install -C "$build" --quiet --no-rebuild --strip --destdir "$stage"

pdstat=$(find "$stage" -path '*/bin/pdstat')
name=perfdata-$("$pdstat" --version | cut -d ' ' -f 2)-linux-$(uname -m)
tar --create --gzip --file "$output/$name.tar.gz" --owner=0 --group=0 --sort=name \
    --directory "${pdstat%/bin/pdstat}" --transform "s,^\.,$name,S" .
echo "$output/$name.tar.gz"
