/* Keeps what `pdstat -gcutil PID` and `pdstat ps` do not use out of their start-up.

   The kernel maps a program 64 KiB at a time, so their own code is gathered in one place. And the global
   constructors that CLI11, Beast and Xpressive bring along are set aside for deferred_constructors.cpp. */
SECTIONS {
  .text.start_up : {
    EXCLUDE_FILE(*name_pattern* *counter_modes* *options_file*) *.a.p/jstat_*(.text .text._*)
    *cli_main.cpp.o(.text .text.startup* .text._*)
    *.a.p/common_*(.text .text._*)
    *.a.p/ps_*(.text .text._*)
    *perfdata_reader_*(.text .text._*)
    *perfdata_finder_*(.text .text._*)
    *perfdata_proc_*(.text .text._*)
    *perfdata_os_*(.text .text._*)
    /* From the C++ library: char strings, new and delete, clocks, guards and error categories. */
    *(.text._ZNSt7__cxx1112basic_stringIc* .text._ZStplIc* .text._Zn[wa]* .text._Zd[la]* .text._ZNSt6chrono*)
    *(.text.__cxa_guard* .text._ZSt11_Hash_bytes* .text.*constant_init*)
  }
} INSERT BEFORE .text;

SECTIONS {
  .deferred_constructors : {
    PROVIDE_HIDDEN(pdstat_deferred_begin = .);
    KEEP(*subcommands.cpp.o(.init_array))
    KEEP(*serve_*.cpp.o(.init_array))
    KEEP(*name_pattern.cpp.o(.init_array))
    PROVIDE_HIDDEN(pdstat_deferred_end = .);
  }
} INSERT AFTER .fini_array;
