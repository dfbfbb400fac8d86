target_sources(freckle PRIVATE associator.cpp detector.cpp follower.cpp smoother.cpp tile.cpp
                               track.cpp tracker.cpp)
