#!/usr/bin/env bash
# tarball.sh BUILD OUTPUT [LIBRARIES]: packs a finished build into a tarball in the folder OUTPUT, and prints its
# path. LIBRARIES is a build by portable_libraries.sh, whose files replace those of the first.
set -euo pipefail
build=$1
output=$2

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
for source in "$build" "${@:3}"; do
    # After an installation through sudo, this log belongs to root.
    rm -f "$source/meson-logs/install-log.txt"
    meson install -C "$source" --quiet --no-rebuild --strip --destdir "$stage"
done

pdstat=$(find "$stage" -path '*/bin/pdstat')
# pdstat holds these libraries' code, so their licences go with it.
licences=${pdstat%/bin/pdstat}/share/doc/perfdata/third-party
for package in libc6-dev libboost-dev libcapstone-dev libcli11-dev libfmt-dev libncurses-dev libpcre2-dev \
    libspdlog-dev libzstd-dev nlohmann-json3-dev rapidjson-dev zlib1g-dev; do
    if [[ -f /usr/share/doc/$package/copyright ]]; then
        install -D -m 644 "/usr/share/doc/$package/copyright" "$licences/${package%-dev}"
    fi
done
glibc=$(find "$stage" -type f \( -name '*.so*' -o -name '*.node' -o -name pdstat \) -exec readelf --version-info {} + \
    2>/dev/null | sed -n 's/.*Name: GLIBC_\([0-9.]*\) .*/\1/p' | sort --version-sort | tail -1) || true
echo "This tarball needs glibc $glibc or later." >&2
name=perfdata-$("$pdstat" --version | cut -d ' ' -f 2)-linux-$(uname -m)
tar --create --gzip --file "$output/$name.tar.gz" --owner=0 --group=0 --sort=name \
    --directory "${pdstat%/bin/pdstat}" --transform "s,^\.,$name,S" .
echo "$output/$name.tar.gz"
