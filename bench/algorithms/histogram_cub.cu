#include "algorithms/sort_cuda.h"

#include <cub/device/device_histogram.cuh>

namespace
{

template <typename Sample, typename Level> struct counter {
    histogram_data input;
    device_array<Sample> samples;
    device_array<uint32_t> counts;
    device_array<char> temporary;

    explicit counter(const histogram_data &data) : input(data)
    {
        samples.allocate(data.count, data.samples);
        counts.allocate(data.bins);
        run(this);
        temporary.allocate(temporary.bytes + 1);
    }

    static void run(void *context)
    {
        counter &self = *static_cast<counter *>(context);
        cuda_ok(cub::DeviceHistogram::HistogramEven(self.temporary.data, self.temporary.bytes, self.samples.data,
                                                    self.counts.data, static_cast<int>(self.input.bins + 1), Level(0),
                                                    Level(self.input.high), static_cast<int>(self.input.count)));
        cuda_ok(cudaDeviceSynchronize());
    }

    static void finish(void *context, uint32_t *result)
    {
        counter *self = static_cast<counter *>(context);
        cuda_ok(cudaMemcpy(result, self->counts.data, self->counts.bytes, cudaMemcpyDeviceToHost));
        delete self;
    }

    static histogram_implementation enter(const histogram_data &data)
    {
        return {{"CUB", run, new counter(data), run}, finish};
    }
};

} // namespace

histogram_implementation histogram_with_cub(const histogram_data *input, const ferry_device_info *device)
{
    if (!cuda_choose(device))
        return {};
    return input->type == FERRY_U8    ? counter<uint8_t, int>::enter(*input)
           : input->type == FERRY_F32 ? counter<float, float>::enter(*input)
                                      : counter<uint32_t, uint32_t>::enter(*input);
}
