/* Ferry: the ease of the CUDA runtime on any OpenCL device.
 *
 *     ferry_device *gpu = ferry_open(NULL);
 *     ferry_stream *s = ferry_default_stream(gpu);
 *     ferry_kernel *saxpy = ferry_kernel_get(ferry_build_file(gpu, "saxpy.cl", NULL), "saxpy");
 *     ferry_launch(s, saxpy, ferry_at_least(n), 2.0f, ferry_in(x, n), ferry_inout(y, n), n);
 *     if (ferry_close(gpu) != FERRY_OK)
 *         fprintf(stderr, "%s\n", ferry_last_error());
 *
 * Every call may be made from any thread. Include this header alone: it brings in the rest. */
#ifndef FERRY_H
#define FERRY_H

#include <ferry/algorithms.h>
#include <ferry/base.h>
#include <ferry/cost.h>
#include <ferry/device.h>
#include <ferry/evaluate.h>
#include <ferry/functions.h>
#include <ferry/graph.h>
#include <ferry/histogram.h>
#include <ferry/image.h>
#include <ferry/keys.h>
#include <ferry/launch.h>
#include <ferry/managed.h>
#include <ferry/map.h>
#include <ferry/matrices.h>
#include <ferry/memory.h>
#include <ferry/numbers.h>
#include <ferry/pipeline.h>
#include <ferry/profile.h>
#include <ferry/program.h>
#include <ferry/random_arrays.h>
#include <ferry/reduce.h>
#include <ferry/remember.h>
#include <ferry/route.h>
#include <ferry/select.h>
#include <ferry/signalling.h>
#include <ferry/sort.h>
#include <ferry/sparse.h>
#include <ferry/stream.h>
#include <ferry/team.h>
#include <ferry/tune.h>

#endif
