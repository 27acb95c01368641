asctwin_add_test(profile_test parts_test.cc)
