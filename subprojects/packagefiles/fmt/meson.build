project('fmt', 'cpp', version: '12.2.0', license: 'MIT')
fmt_dep = declare_dependency(include_directories: include_directories('include', is_system: true))
