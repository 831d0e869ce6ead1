subdir('serve')
subdir('pdstat')
subdir('writer')
