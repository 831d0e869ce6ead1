subdir('serve')
subdir('pdstat')
