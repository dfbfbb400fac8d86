freckle_test(runtime_test LABEL runtime
             SOURCES alignment_test.cpp model_test.cpp network_test.cpp outputs_test.cpp sampler_test.cpp
             LIBRARIES freckle_internal)
