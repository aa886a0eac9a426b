#pragma once

// All of mrc that needs no CUDA.

#include "mrc/completion/calibrate.hpp"
#include "mrc/completion/completer.hpp"
#include "mrc/completion/latent_space.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/geometry/chamfer.hpp"
#include "mrc/geometry/farthest_points.hpp"
#include "mrc/geometry/knn.hpp"
#include "mrc/geometry/metrics.hpp"
#include "mrc/geometry/normals.hpp"
#include "mrc/geometry/stems.hpp"
#include "mrc/io/cloud_file.hpp"
#include "mrc/io/prior_file.hpp"
#include "mrc/training/pretrain.hpp"
