subdir('serve')
