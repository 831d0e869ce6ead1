subdir('ps')
subdir('cpu')
subdir('top')
subdir('serve')
