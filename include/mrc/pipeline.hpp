#pragma once

// All that the command does, on the CPU: from a cloud file to a completed one with its table. This header needs Qhull.

#include "mrc/engine/make_engine.hpp"
#include "mrc/io/cloud_file.hpp"
#include "mrc/io/table/table_file.hpp"
#include "mrc/pipeline/fingerprint.hpp"
#include "mrc/pipeline/pipeline.hpp"
#include "mrc/pipeline/score.hpp"
