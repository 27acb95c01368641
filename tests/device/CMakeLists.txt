asctwin_add_test(device_test launch_test.cc records_test.cc)
