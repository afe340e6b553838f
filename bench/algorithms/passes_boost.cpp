#include "algorithms/passes_peer.h"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/system.hpp>

#include <memory>

namespace
{

namespace compute = boost::compute;

struct arrays {
    arrays(const compute::device &device, const uint32_t *data, size_t n)
        : context(device), queue(context, device), in(data, data + n, queue), out(n, context)
    {
    }
    compute::context context;
    compute::command_queue queue;
    compute::vector<cl_uint> in, out;
};
std::unique_ptr<arrays> loaded;

bool load(const ferry_device_info *wanted, const uint32_t *data, size_t n)
{
    for (const compute::device &device : compute::system::devices()) {
        if (!loaded && device.name().find(wanted->name) != std::string::npos)
            loaded = std::make_unique<arrays>(device, data, n);
    }
    return loaded != nullptr;
}

compute::buffer_iterator<cl_uint> in_at(size_t n)
{
    return loaded->in.begin() + static_cast<ptrdiff_t>(n);
}

void sum(size_t n)
{
    compute::reduce(in_at(0), in_at(n), loaded->out.begin(), loaded->queue);
    loaded->queue.finish();
}

void prefix_sum(size_t n)
{
    compute::exclusive_scan(in_at(0), in_at(n), loaded->out.begin(), loaded->queue);
    loaded->queue.finish();
}

void select_below(size_t n, uint32_t threshold)
{
    compute::copy_if(in_at(0), in_at(n), loaded->out.begin(), compute::lambda::_1 < threshold, loaded->queue);
    loaded->queue.finish();
}

void map(size_t n)
{
    compute::transform(in_at(0), in_at(n), loaded->out.begin(), compute::lambda::_1 * 3U + 1U, loaded->queue);
    loaded->queue.finish();
}

void read_out(uint32_t *to, size_t n)
{
    compute::copy_n(loaded->out.begin(), n, to, loaded->queue);
}

void unload()
{
    loaded.reset();
}

} // namespace

const passes_peer passes_of_boost = {"Boost.Compute", load, sum, prefix_sum, select_below, map, read_out, unload};
