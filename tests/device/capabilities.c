/* Devices that Ferry cannot use, made by changing one answer of the driver's. */
#include "device/device.h"
#include "driver/codes.h"
#include "support/testing.h"

static loader_functions real_driver;
static cl_device_info negated;

static cl_int negate_one_answer(cl_device_id id, cl_device_info name, size_t bytes, void *value, size_t *needed)
{
    const cl_int code = real_driver.GetDeviceInfo(id, name, bytes, value, needed);
    if (name == negated)
        *(cl_bool *)value = !*(cl_bool *)value;
    return code;
}

static ferry_status read_with_negated(cl_device_info name)
{
    hardware read;
    negated = name;
    real_driver = cl;
    cl.GetDeviceInfo = negate_one_answer;
    const ferry_status status = hardware_read(&read, device->hardware->platform, device->hardware->id);
    cl.GetDeviceInfo = real_driver.GetDeviceInfo;
    if (status == FERRY_OK)
        hardware_free(&read);
    return status;
}

TEST(an_unusable_device_is_passed_over_with_the_reason)
{
    const char *name = device->info.name;
    assert_ok(read_with_negated(0));
    assert_error(read_with_negated(CL_DEVICE_AVAILABLE), FERRY_ERR_UNSUPPORTED, name, "not available");
    assert_error(read_with_negated(CL_DEVICE_COMPILER_AVAILABLE), FERRY_ERR_UNSUPPORTED, name, "no compiler");
    assert_error(read_with_negated(CL_DEVICE_ENDIAN_LITTLE), FERRY_ERR_UNSUPPORTED, name, "byte order");
}

TEST(the_errors_of_a_split_have_their_names)
{
    assert_string_equal(driver_code_name(CL_DEVICE_PARTITION_FAILED), "CL_DEVICE_PARTITION_FAILED");
    assert_string_equal(driver_code_name(CL_INVALID_DEVICE_PARTITION_COUNT), "CL_INVALID_DEVICE_PARTITION_COUNT");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unusable_device_is_passed_over_with_the_reason),
        cmocka_unit_test(the_errors_of_a_split_have_their_names),
    };
    return RUN_DEVICE_TESTS(tests);
}
