# Each folder builds doctest programs named *_test, which test_unit.py runs case by case.
subdir('writer')
subdir('reader')
if build_tools
  subdir('pdstat')
endif
