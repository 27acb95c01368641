asctwin_add_test(tensor_test overlap_test.cc)
