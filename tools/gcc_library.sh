#!/usr/bin/env bash
# Prints the option that makes Clang use the C++ library of the GCC that CXX names, or else of the one on PATH.
# Left alone, Clang takes the library in /usr, which may be older.
set -euo pipefail

read -ra compiler <<<"${CXX:-g++}"
[[ ${compiler[*]} != *clang* ]] || compiler=(g++)
support_library=$("${compiler[@]}" -print-libgcc-file-name)
echo "--gcc-install-dir=$(dirname "$(realpath "$support_library")")"
