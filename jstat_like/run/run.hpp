#pragma once

#include <span>
#include <string_view>

namespace pdstat {

/// `pdstat run`, given the words after it: replaces this process by a program that has the preloads for libgc
/// and Node.js. Returns only after printing its usage, and throws if the program cannot be started.
void run_program(std::span<const std::string_view> words);

}  // namespace pdstat
