freckle_test(tracking_parts_test SOURCES head_pose_test.cpp parts_test.cpp LIBRARIES freckle)
target_include_directories(tracking_parts_test PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
