find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)

freckle_test(train_data_test SOURCES face_set_test.cpp labels_test.cpp
                             LIBRARIES freckle_train_data fmt::fmt PkgConfig::ZIP)
