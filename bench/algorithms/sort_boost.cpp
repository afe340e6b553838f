#include "algorithms/sort_peers.h"

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/system.hpp>

namespace compute = boost::compute;

namespace
{

/* One for the whole run, since Boost.Compute keeps its compiled programs with the context. */
compute::command_queue *queue_for(const char *device_name)
{
    static compute::command_queue *queue;
    for (const compute::device &device : compute::system::devices()) {
        if (!queue && device.name().find(device_name) == 0)
            queue = new compute::command_queue(compute::context(device), device);
    }
    return queue;
}

template <typename Key> struct sorter {
    compute::command_queue &queue;
    compute::vector<Key> unsorted_keys, keys;
    compute::vector<uint32_t> unsorted_values, values;

    sorter(const sort_data &data, compute::command_queue &on)
        : queue(on), unsorted_keys(data.count, on.get_context()), keys(data.count, on.get_context()),
          unsorted_values(data.values ? data.count : 0, on.get_context()),
          values(unsorted_values.size(), on.get_context())
    {
        const Key *given = static_cast<const Key *>(data.keys);
        compute::copy(given, given + data.count, unsorted_keys.begin(), queue);
        compute::copy(data.values, data.values + values.size(), unsorted_values.begin(), queue);
    }

    static void restore(void *context)
    {
        sorter &self = *static_cast<sorter *>(context);
        compute::copy(self.unsorted_keys.begin(), self.unsorted_keys.end(), self.keys.begin(), self.queue);
        compute::copy(self.unsorted_values.begin(), self.unsorted_values.end(), self.values.begin(), self.queue);
        self.queue.finish();
    }

    static void run(void *context)
    {
        sorter &self = *static_cast<sorter *>(context);
        if (self.values.empty())
            compute::sort(self.keys.begin(), self.keys.end(), self.queue);
        else
            compute::sort_by_key(self.keys.begin(), self.keys.end(), self.values.begin(), self.queue);
        self.queue.finish();
    }

    static void finish(void *context, const sort_data *result)
    {
        sorter *self = static_cast<sorter *>(context);
        compute::copy(self->keys.begin(), self->keys.end(), static_cast<Key *>(result->keys), self->queue);
        compute::copy(self->values.begin(), self->values.end(), result->values, self->queue);
        delete self;
    }

    static sort_implementation enter(const sort_data &data, compute::command_queue &on)
    {
        return {{"Boost.Compute", run, new sorter(data, on), restore}, finish};
    }
};

} // namespace

sort_implementation sort_with_boost(const sort_data *input, const char *device_name)
{
    compute::command_queue *queue = queue_for(device_name);
    if (!queue)
        return {};
    return input->type == FERRY_U64   ? sorter<cl_ulong>::enter(*input, *queue)
           : input->type == FERRY_F32 ? sorter<float>::enter(*input, *queue)
                                      : sorter<cl_uint>::enter(*input, *queue);
}
