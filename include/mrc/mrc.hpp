#pragma once

// Geometry, priors, completion and training on the CPU. Point cloud files are in io/cloud_file.hpp, because their
// readers take seconds to compile.

#include "mrc/completion/completer.hpp"
#include "mrc/completion/latent_space.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/geometry/chamfer.hpp"
#include "mrc/geometry/farthest_points.hpp"
#include "mrc/geometry/knn.hpp"
#include "mrc/geometry/metrics.hpp"
#include "mrc/geometry/normals.hpp"
#include "mrc/geometry/stems.hpp"
#include "mrc/models/compact/calibrate.hpp"
#include "mrc/models/compact/trainer.hpp"
#include "mrc/models/paper/trainer.hpp"
#include "mrc/prior/prior_file.hpp"
#include "mrc/training/pretrain.hpp"
