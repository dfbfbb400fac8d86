freckle_test(tracking_parts_test LABEL runtime
             SOURCES finder_test.cpp head_pose_test.cpp parts_test.cpp smoother_test.cpp
             LIBRARIES freckle_internal)

if(NOT TARGET freckle_sources OR NOT FRECKLE_MODEL)
  return()
endif()

freckle_test(tracker_test SOURCES finding_test.cpp tracker_test.cpp LIBRARIES freckle_portrait)

# Run by itself, this prints the table of docs/tracking.md.
freckle_test(tracking_figures SOURCES portrait_figures_test.cpp LIBRARIES freckle_sources)
if(NOT FRECKLE_HEADLESS)
  target_sources(tracking_figures PRIVATE clip_figures_test.cpp)
endif()
if(FRECKLE_TRAINER)
  find_package(OpenCV REQUIRED COMPONENTS core imgproc)
  freckle_test(tracking_trials LABEL full SOURCES trials_test.cpp
               LIBRARIES freckle_train_data opencv_imgproc)
endif()

freckle_test(tracker_memory_test SOURCES memory_test.cpp LIBRARIES freckle_portrait)
target_compile_definitions(tracker_memory_test PRIVATE SUITE=Tracker FRAME_COUNT=300)
freckle_test(tracker_soak_test LABEL full SOURCES memory_test.cpp LIBRARIES freckle_portrait)
target_compile_definitions(tracker_soak_test PRIVATE SUITE=MillionFrames FRAME_COUNT=1000000)
