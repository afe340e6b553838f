#include "support/plain.h"

#include <string.h>

enum {
    MOST = 32
};

static cl_device_id find_by_name(const char *wanted)
{
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0;
    plain_ok(clGetPlatformIDs(MOST, platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
        cl_device_id ids[MOST];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, ids, &count);
        for (cl_uint d = 0; d < count && d < MOST; d++) {
            char name[512] = "";
            clGetDeviceInfo(ids[d], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
            if (strstr(name, wanted))
                return ids[d];
        }
    }
    bench_require(false, "OpenCL lists Ferry's device");
    return NULL;
}

plain_device plain_open(const ferry_device *same_as)
{
    plain_device device = {.id = find_by_name(ferry_device_describe(same_as)->name)};
    cl_int code = CL_SUCCESS;
    device.context = clCreateContext(NULL, 1, &device.id, NULL, NULL, &code);
    plain_ok(code);
    device.queue = clCreateCommandQueue(device.context, device.id, 0, &code);
    plain_ok(code);
    return device;
}

void plain_close(const plain_device *device)
{
    plain_ok(clFinish(device->queue));
    clReleaseCommandQueue(device->queue);
    clReleaseContext(device->context);
}

static cl_mem create_buffer(const plain_device *device, cl_mem_flags flags, size_t bytes)
{
    cl_int code = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(device->context, flags, bytes, NULL, &code);
    plain_ok(code);
    return buffer;
}

cl_mem plain_buffer(const plain_device *device, size_t bytes)
{
    return create_buffer(device, CL_MEM_READ_WRITE, bytes);
}

cl_kernel plain_kernel(const plain_device *device, const char *source, const char *name)
{
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &code);
    plain_ok(code);
    plain_ok(clBuildProgram(program, 1, &device->id, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, name, &code);
    plain_ok(code);
    clReleaseProgram(program);
    return kernel;
}

plain_pinned plain_pin(const plain_device *device, size_t bytes)
{
    plain_pinned pinned = {.buffer = create_buffer(device, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes)};
    cl_int code = CL_SUCCESS;
    pinned.host = clEnqueueMapBuffer(device->queue, pinned.buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                     NULL, NULL, &code);
    plain_ok(code);
    return pinned;
}

void plain_unpin(const plain_device *device, const plain_pinned *pinned)
{
    plain_ok(clEnqueueUnmapMemObject(device->queue, pinned->buffer, pinned->host, 0, NULL, NULL));
    plain_ok(clFinish(device->queue));
    clReleaseMemObject(pinned->buffer);
}
