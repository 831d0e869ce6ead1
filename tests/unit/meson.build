# Each folder builds doctest programs named *_test, which test_unit.py runs case by case.

# For the code of tests that only call a library, which is optimised as usual. It compiles in a third of the time.
compile_quickly = ['optimization=0']

subdir('writer')
subdir('reader')
if build_tools
  subdir('pdstat')
endif
