asctwin_add_test(device_test byte_set_test.cc global_memory_test.cc launch_test.cc records_test.cc)
