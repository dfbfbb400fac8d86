target_sources(freckle PRIVATE false_alarms.cpp motion.cpp roster.cpp scout.cpp
                               smoother.cpp spotter.cpp track.cpp tracker.cpp)
