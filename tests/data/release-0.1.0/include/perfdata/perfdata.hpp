// The writer and the reader. The hooks of a garbage collector are in <perfdata/gc.hpp>.
#pragma once

#include <perfdata/error.hpp>
#include <perfdata/reader.hpp>
#include <perfdata/region.hpp>
