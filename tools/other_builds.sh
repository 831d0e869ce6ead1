#!/usr/bin/env bash
# other_builds.sh [NAME...]: builds with other toolchains, and runs a short set of tests on each. The names are
# those of the functions below. `./dev test --all` runs them all, after it has built the usual way.
set -euo pipefail
cd "$(dirname "$0")/.."

# shellcheck source=tools/packages.sh
source tools/packages.sh
# shellcheck source=tools/checks.sh
source tools/checks.sh
# shellcheck source=tools/conda.sh
source tools/conda.sh

quick=("${unity[@]}" -Doptimization=0)

# build_product FOLDER MESON_OPTION...: builds what is shipped, and has it watch Guile.
build_product() {
    rm -rf "$1"
    meson setup "$1" -Dwerror=true "${quick[@]}" "${@:2}"
    ninja -C "$1" -j "$(nproc)" --quiet
    test_build "$1" tests/e2e/test_libgc.py -k 'incremental or w3m or reference'
}

# Clang, with GCC's C++ library. pdstat is linked dynamically here.
with_clang() {
    require clang-22
    with_clang_22 build_product build-clang -Dpdstat=dynamic
}

# The newest GCC, Meson, Boost, spdlog and fmt that conda-forge has, on the headers and libraries of glibc 2.28.
# Remove the cached folder `newest` to get later ones.
with_newest() {
    local prefix
    prefix=$(conda_environment newest gxx_impl_linux-64 sysroot_linux-64=2.28 libboost-headers spdlog cli11 \
        nlohmann_json rapidjson ncurses zlib zstd pcre2 libcapstone bdw-gc meson ninja pkg-config)
    PATH=$prefix/bin:$PATH CC=x86_64-conda-linux-gnu-gcc CXX=x86_64-conda-linux-gnu-g++ CPPFLAGS=-isystem$prefix/include \
        PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig:$prefix/share/pkgconfig build_product build-newest
}

# The tarball, whose programs and libraries must run on glibc 2.17.
with_old_glibc() {
    packaging/portable_libraries.sh build-portable -Dwerror=true "${quick[@]}"
    PERFDATA_OLD_LIBRARIES=$(tools/old_libraries.sh) PERFDATA_PORTABLE_BUILD=$PWD/build-portable \
        test_build "${PERFDATA_BUILD:-build}" tests/e2e/test_portability.py --all
}

# The library's unit tests, under qemu. Clang compiles them, with GCC's C++ library from conda-forge.
for_aarch64() {
    require clang-22 qemu-user libc6-dev-arm64-cross binutils-aarch64-linux-gnu
    local prefix runtime
    prefix=$(conda_environment aarch64-gcc --no-deps libstdcxx-devel_linux-aarch64=16 libgcc-devel_linux-aarch64=16)
    runtime=$(echo "$prefix"/lib/gcc/aarch64-*/16*)
    local libc=/usr/aarch64-linux-gnu
    local target=(--target=aarch64-linux-gnu "--gcc-install-dir=$runtime" "-B$libc/lib" "-isystem$libc/include")
    CC="clang-22 ${target[*]}" CXX="clang++-22 ${target[*]}" LDFLAGS=-L$libc/lib \
        PERFDATA_EMULATOR=qemu-aarch64 QEMU_LD_PREFIX=$libc QEMU_SET_ENV=LD_LIBRARY_PATH=$runtime \
        variant aarch64 tests/unit --cross-file .ci/aarch64.ini -Dtools=disabled
}

builds=("$@")
((${#builds[@]} > 0)) || builds=(with_clang with_newest with_old_glibc for_aarch64)
for name in "${builds[@]}"; do
    "$name"
done
