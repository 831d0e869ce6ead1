#!/usr/bin/env bash
# portable_libraries.sh BUILD [MESON_OPTION...]: builds the library and the preloads in the folder BUILD, so that
# they run on glibc 2.17 and later. The compiler and the old system come from conda-forge.
set -euo pipefail
build=$(realpath -m "$1")
cd "$(dirname "$0")/.."

# shellcheck source=tools/conda.sh
source tools/conda.sh

machine=$(uname -m)
platform=linux-${machine/x86_64/64}
compiler=$(conda_environment portable-gcc "gxx_impl_$platform=16" "sysroot_$platform=2.17")
headers=$(conda_environment portable-headers libboost-headers spdlog bdw-gc)
old_runtime=$(conda_environment libstdcxx-8 --no-deps libstdcxx-ng=8.5)
tools=$compiler/bin/$machine-conda-linux-gnu

rm -rf "$build"
mkdir -p "$build/runtime"
# The library throws exceptions to its host, so the two must share one C++ runtime. It is linked against that of
# GCC 8, and takes only what that lacks from the compiler's archive.
echo "INPUT($old_runtime/lib/libstdc++.so.6 $("$tools-g++" -print-file-name=libstdc++.a))" >"$build/runtime/libstdc++.so"
# This compiler would otherwise write its own folder into each file's search path.
"$tools-g++" -dumpspecs >"$build/runtime/specs"

CC=$tools-gcc CXX=$tools-g++ BOOST_ROOT=$headers CPPFLAGS=-isystem$headers/include \
    PKG_CONFIG_LIBDIR=$headers/lib/pkgconfig LDFLAGS="-L$build/runtime -specs=$build/runtime/specs" \
    meson setup "$build" -Dtools=enabled -Dpdstat=disabled "${@:2}"
ninja -C "$build" -j "$(nproc)" --quiet
