#include "algorithms/sort_cuda.h"

#include <cub/device/device_radix_sort.cuh>

namespace
{

/* CUB's fastest form: it alternates between two buffers, and the result may stay in either. */
template <typename Key> struct sorter {
    sort_data input;
    device_array<Key> unsorted_keys, key_buffers[2];
    device_array<uint32_t> unsorted_values, value_buffers[2];
    device_array<char> temporary;
    cub::DoubleBuffer<Key> keys;
    cub::DoubleBuffer<uint32_t> values;

    explicit sorter(const sort_data &data) : input(data)
    {
        const size_t value_count = data.values ? data.count : 0;
        unsorted_keys.allocate(data.count, data.keys);
        unsorted_values.allocate(value_count, data.values);
        for (int i = 0; i < 2; i++) {
            key_buffers[i].allocate(data.count);
            value_buffers[i].allocate(value_count);
        }
        keys = {key_buffers[0].data, key_buffers[1].data};
        values = {value_buffers[0].data, value_buffers[1].data};
        queue();
        temporary.allocate(temporary.bytes);
    }

    void queue()
    {
        const int count = static_cast<int>(input.count);
        if constexpr (std::is_same_v<Key, uint32_t>) {
            if (input.values) {
                cuda_ok(cub::DeviceRadixSort::SortPairs(temporary.data, temporary.bytes, keys, values, count));
                return;
            }
        }
        cuda_ok(cub::DeviceRadixSort::SortKeys(temporary.data, temporary.bytes, keys, count));
    }

    static void restore(void *context)
    {
        sorter &self = *static_cast<sorter *>(context);
        cuda_ok(cudaMemcpy(self.keys.Current(), self.unsorted_keys.data, self.unsorted_keys.bytes, cudaMemcpyDefault));
        if (self.input.values)
            cuda_ok(cudaMemcpy(self.values.Current(), self.unsorted_values.data, self.unsorted_values.bytes,
                               cudaMemcpyDefault));
        cuda_ok(cudaDeviceSynchronize());
    }

    static void run(void *context)
    {
        static_cast<sorter *>(context)->queue();
        cuda_ok(cudaDeviceSynchronize());
    }

    static void run_from_host(void *context)
    {
        sorter &self = *static_cast<sorter *>(context);
        cuda_ok(cudaMemcpy(self.keys.Current(), self.input.keys, self.unsorted_keys.bytes, cudaMemcpyHostToDevice));
        self.queue();
        cuda_ok(cudaMemcpy(self.input.keys, self.keys.Current(), self.unsorted_keys.bytes, cudaMemcpyDeviceToHost));
    }

    void pin() const
    {
        cuda_ok(cudaHostRegister(input.keys, unsorted_keys.bytes, cudaHostRegisterDefault));
    }

    static void run_pinning(void *context)
    {
        const sorter &self = *static_cast<sorter *>(context);
        self.pin();
        run_from_host(context);
        cuda_ok(cudaHostUnregister(self.input.keys));
    }

    static void finish_pinned(void *context, const sort_data *result)
    {
        cuda_ok(cudaHostUnregister(static_cast<sorter *>(context)->input.keys));
        finish(context, result);
    }

    static void finish(void *context, const sort_data *result)
    {
        sorter *self = static_cast<sorter *>(context);
        if (result)
            cuda_ok(cudaMemcpy(result->keys, self->keys.Current(), self->unsorted_keys.bytes, cudaMemcpyDefault));
        if (result && self->input.values)
            cuda_ok(cudaMemcpy(result->values, self->values.Current(), self->unsorted_values.bytes, cudaMemcpyDefault));
        delete self;
    }

    static sort_implementation enter(const sort_data &data)
    {
        return {{"CUB", run, new sorter(data), restore}, finish};
    }
};

} // namespace

sort_implementation sort_with_cub(const sort_data *input, const ferry_device_info *device)
{
    if (!cuda_choose(device))
        return {};
    return input->type == FERRY_U64   ? sorter<uint64_t>::enter(*input)
           : input->type == FERRY_F32 ? sorter<float>::enter(*input)
                                      : sorter<uint32_t>::enter(*input);
}

sort_implementation sort_host_array_with_cub(const sort_data *array, sort_pinning pinning,
                                             const ferry_device_info *device)
{
    using host_sorter = sorter<uint32_t>;
    if (!cuda_choose(device))
        return {};
    host_sorter *made = new host_sorter(*array);
    if (pinning == SORT_NOT_PINNED)
        return {{"CUDA", host_sorter::run_from_host, made, nullptr}, host_sorter::finish};
    if (pinning == SORT_PINNING_EACH_TIME)
        return {{"CUDA, pinning each time", host_sorter::run_pinning, made, nullptr}, host_sorter::finish};
    made->pin();
    return {{"CUDA, already pinned", host_sorter::run_from_host, made, nullptr}, host_sorter::finish_pinned};
}
