pdstat_sources += files(
  'board.cpp', 'builtin_terminfo.cpp', 'detail_view.cpp', 'figures.cpp', 'history.cpp', 'list_view.cpp',
  'order.cpp', 'page.cpp', 'session.cpp', 'terminal.cpp', 'top.cpp',
)
# Its compiler flags would only narrow the feature set that C++ has by default.
pdstat_dependencies += dependency('ncursesw', static: not sanitized).partial_dependency(links: true, link_args: true)
