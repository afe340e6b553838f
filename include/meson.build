install_headers('ferry.h')
install_subdir('ferry', install_dir: get_option('includedir'))
