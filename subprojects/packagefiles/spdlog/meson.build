project('spdlog', 'cpp', version: '1.17.0', license: 'MIT')
spdlog_dep = declare_dependency(include_directories: include_directories('include', is_system: true))
