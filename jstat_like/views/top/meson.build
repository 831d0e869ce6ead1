pdstat_sources += files(
  'charts.cpp', 'columns.cpp', 'detail_view.cpp', 'findings_panel.cpp', 'history.cpp', 'list_view.cpp', 'order.cpp',
  'plain_table.cpp', 'process_list.cpp', 'session.cpp', 'styled_text.cpp', 'top.cpp',
  'elsewhere.cpp', 'player.cpp', 'stream_feed.cpp',
)
# Its compiler flags would only narrow the feature set that C++ has by default.
ncurses = dependency('ncursesw', static: pdstat_is_static).partial_dependency(links: true, link_args: true)
# The headers of ncurses define macros such as `lines`, which a unity build must keep from other files.
pdstat_dependencies += declare_dependency(
  link_with: static_library(
    'terminal', 'terminal.cpp', 'builtin_terminfo.cpp', dependencies: [pdstat_dependencies, ncurses], pic: false,
  ),
  dependencies: ncurses,
)
