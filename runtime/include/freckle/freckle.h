// The whole C++ interface. For C, see c_api.h.
#pragma once

#include "freckle/alignment.h"
#include "freckle/error.h"
#include "freckle/face.h"
#include "freckle/head_pose.h"
#include "freckle/image.h"
#include "freckle/keypoints.h"
#include "freckle/model.h"
#include "freckle/predictor.h"
#include "freckle/tracker.h"
