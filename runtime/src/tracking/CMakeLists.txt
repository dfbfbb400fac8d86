target_sources(freckle PRIVATE head_pose.cpp motion.cpp roster.cpp smoother.cpp spotter.cpp
                               track.cpp tracker.cpp)
