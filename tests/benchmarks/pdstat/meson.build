# Static, so that its own memory does not count towards the peak of what it starts.
executable('time_runs', 'time_runs.cpp', link_args: sanitized ? [] : '-static')
executable('empty', 'empty.c', link_args: sanitized ? [] : '-static')
executable('sleep_and_print', 'sleep_and_print.c', link_args: sanitized ? [] : '-static')
executable('time_snapshots', 'time_snapshots.cpp', dependencies: perfdata_internal)
executable('time_dotnet', 'time_dotnet.cpp', dependencies: pdstat_internal)
