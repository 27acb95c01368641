asctwin_add_test(base_test thread_pool_test.cc)
