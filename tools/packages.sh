# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that each job needs, and the function that installs them.

build_packages=(g++ meson ninja-build cmake pkg-config libboost-dev libspdlog-dev libcli11-dev
    nlohmann-json3-dev rapidjson-dev libzstd-dev libncurses-dev zlib1g-dev libpcre2-dev libcapstone-dev libgc-dev)
test_packages=("${build_packages[@]}" doctest-dev librapidcheck-dev python3-pytest python3-pytest-xdist
    python3-yaml zstd jq guile-3.0 w3m default-jdk-headless prometheus tmux git e2fsprogs
    util-linux binutils locales strace iproute2 libtomcat9-java wrk mono-runtime mono-mcs libmono-2.0-dev
    nodejs node-typescript faketime neko nix-bin)
# More programs that use libgc, which only the slow tests run.
slow_test_packages=(asymptote chromium ecl guile-2.2 parser3-cgi poke)
bench_packages=(libbenchmark-dev prometheus-cpp-dev libpcp-mmv1-dev libpcp3-dev)
fuzz_packages=(clang-22 libclang-rt-22-dev lld-22)
lint_packages=(clang-format-22 clang-tidy-22 shellcheck flake8 mypy mandoc eslint node-typescript)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the given packages that are missing. Without apt, only names them.
require() {
    if ! command -v apt-get >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing with apt-get, as root: ${missing[*]}" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
