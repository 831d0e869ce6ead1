// RapidJSON's reader and writer.
#pragma once

#include <rapidjson/allocators.h>

// Before its first push, RapidJSON's stack adds to a null pointer, only to compare the sum.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/internal/stack.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <rapidjson/writer.h>
