#pragma once

#include <string_view>

namespace pdstat {

inline constexpr std::string_view usage =
    R"(Show what garbage collection costs a JVM, a .NET process or a program that uses perfdata, without
disturbing it.

Usage: pdstat -OPTION [-t] [-hN] [--json | --csv] TARGET [INTERVAL [COUNT]]
       pdstat -snap [-name PATTERN] [-v] [-d] TARGET
       pdstat -name PATTERN [-c] [-s] [-hN] TARGET [INTERVAL [COUNT]]
       pdstat -list TARGET | -options | --help | --version
       pdstat COMMAND ...

Tables, as in jstat:
  -gcutil -gccause -gc -gccapacity -gcnew -gcnewcapacity -gcold -gcoldcapacity
  -gcmetacapacity -class -compiler -printcompilation
  -t        Start each row with the seconds since the target started
  -hN       Repeat the header every N rows
  --json    One object a line, keyed by column
  --csv     Comma-separated values
  TARGET    A pid, a process's name, or the path of a saved region
  INTERVAL  250 or 250ms, 1.5s, 1m; without it, one row
  COUNT     The number of rows; without it, until the target ends

Commands, each with its own --help:
  ps      List the processes that can be read, as jps does
  top     Watch them all, live
  cpu     Show where GC time goes, and how near a process is to its CPU limit
  heap    Show where memory goes
  pauses  Print each pause as it ends, as a GC log would
  why     Say what is wrong with a process, and what to change
  record  Keep history, which those six show with --from
  dump    Print every counter
  save    Save a consistent copy of a region
  run     Run Node.js or a program that uses libgc, and publish its counters
  serve   Serve Prometheus metrics for all processes

Examples:
  pdstat ps -l
  pdstat -gcutil -t 4242 1s
  pdstat -gc --csv 4242 0.5s 120 > gc.csv
  pdstat dump --json Kafka

Through a link named jstat or jps, pdstat is that tool. See `man pdstat`.
)";

}  // namespace pdstat
