/* Seeded trials. Each makes a random valid call, then the same with one argument broken, which
 * must be named, and then the valid one on a driver that fails it, where no cause may be given. */
#include "fixture.h"

#include "opencl/codes.h"

enum { SEEDS = 25, NONE = -1 };

static unsigned short random_state[3];
static int choices, broken_choice;
static const char *broken_name, *broken_value;
static const char *armed_call;
static cl_int armed_code;

static size_t between(size_t least, size_t most)
{
    return least + (size_t)nrand48(random_state) % (most - least + 1);
}

static bool breaks(const char *name)
{
    if (choices++ != broken_choice)
        return false;
    broken_name = name;
    return true;
}

static size_t number(const char *name, size_t good, size_t bad)
{
    if (!breaks(name))
        return good;
    broken_value = format("%zu", bad);
    return bad;
}

#define POINTER(name, good, bad) (breaks(name) ? (bad) : (good))

/* What most commands share. Building it last keeps a fault for the call under test. */
struct command {
    cl_command_queue queue;
    cl_uint count;
    cl_event events[4];
};
#define WAITING(command) (command).count, (command).events, NULL

static struct command command(bool checks_events)
{
    static const char *const names[] = {"event_wait_list[0]", "event_wait_list[1]",
                                        "event_wait_list[2]", "event_wait_list[3]"};
    struct command made = {POINTER("command_queue", queue, NULL), (cl_uint)between(1, 4), {NULL}};

    for (cl_uint i = 0; i < made.count; i++)
        made.events[i] = checks_events ? POINTER(names[i], new_marker(), NULL) : new_marker();
    fault_arm(armed_call, armed_code);
    return made;
}

static cl_mem buffer_of(const char *name, size_t size)
{
    return POINTER(name, new_buffer(size), new_buffer_in(new_context(), 0, size));
}

static cl_int read_buffer(void)
{
    size_t capacity = between(2, 9999), start = between(0, capacity - 1), excess = between(1, 99);
    size_t offset = number("offset", start, capacity + excess);
    size_t size = number("size", between(1, capacity - start), capacity - start + excess);
    cl_mem buffer = buffer_of("buffer", capacity);
    void *target = POINTER("ptr", host, NULL);
    struct command to = command(true);

    return clEnqueueReadBuffer(to.queue, buffer, CL_TRUE, offset, size, target, WAITING(to));
}

static cl_int copy_buffer(void)
{
    size_t size = between(1, 999), slack = between(0, 999);
    size_t from = number("src_offset", between(0, slack), slack + between(1, 99));
    size_t into = number("dst_offset", between(0, slack), slack + between(1, 99));
    cl_mem source = buffer_of("src_buffer", size + slack);
    cl_mem target = buffer_of("dst_buffer", size + slack);
    struct command to = command(true);

    return clEnqueueCopyBuffer(to.queue, source, target, from, into, size, WAITING(to));
}

static cl_int fill_buffer(void)
{
    size_t unit = (size_t)1 << between(1, 7), start = unit * between(0, 9);
    size_t length = unit * between(1, 9);
    size_t pattern = number("pattern_size", unit, 2 * between(1, 99) + 1);
    size_t offset = number("offset", start, start + between(1, unit - 1));
    size_t size = number("size", length, length + between(1, unit - 1));
    cl_mem buffer = buffer_of("buffer", 20 * unit);
    struct command to = command(true);

    return clEnqueueFillBuffer(to.queue, buffer, host, pattern, offset, size, WAITING(to));
}

static cl_int write_rectangle(void)
{
    size_t width = between(2, 40), rows = between(2, 9), slices = between(1, 4);
    size_t row = width + between(0, 9), slice = row * (rows + between(0, 3));
    size_t row_pitch = number("buffer_row_pitch", row, between(1, width - 1));
    size_t slice_pitch = number("buffer_slice_pitch", slice, row * between(1, rows - 1));
    size_t host_pitch = number("host_row_pitch", row, between(1, width - 1));
    size_t first_slice = number("buffer_origin", 0, between(1, 9));
    cl_mem buffer = buffer_of("buffer", slice * (slices - 1) + row * (rows - 1) + width);
    struct command to = command(true);

    return clEnqueueWriteBufferRect(to.queue, buffer, CL_TRUE, SIZES(0, 0, first_slice),
                                    SIZES(0, 0, 0), SIZES(width, rows, slices), row_pitch,
                                    slice_pitch, host_pitch, 0, host, WAITING(to));
}

static cl_int read_image(void)
{
    static const char *const names[] = {"region[0]", "region[1]", "region[2]"};
    size_t sides[3], origin[3], region[3];

    for (size_t i = 0; i < 3; i++) {
        sides[i] = between(2, 20);
        origin[i] = between(0, sides[i] - 1);
        region[i] = number(names[i], between(1, sides[i] - origin[i]), sides[i] + between(1, 9));
    }

    cl_mem image = new_image_as(0, CL_FLOAT, sides[0], sides[1], sides[2]);
    struct command to = command(true);

    return clEnqueueReadImage(to.queue, image, CL_TRUE, origin, region, 0, 0, host, WAITING(to));
}

static cl_int create_image(void)
{
    cl_image_format image_format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D};
    size_t width = between(1, 99);
    cl_int code;

    shape.image_width = width;
    shape.image_height = number("image_height", between(1, 99), between(1 << 20, 1 << 21));
    shape.image_row_pitch = number("image_row_pitch", 4 * (width + between(0, 9)), 4 * width + 1);

    void *pixels = POINTER("host_ptr", host, NULL);

    fault_arm(armed_call, armed_code);

    cl_mem image =
        clCreateImage(context, CL_MEM_COPY_HOST_PTR, &image_format, &shape, pixels, &code);

    return image ? clReleaseMemObject(image) : code;
}

static cl_int create_sub_buffer(void)
{
    size_t start = 4096 * between(0, 3), room = between(1, 999);
    cl_buffer_region region;
    cl_int code;

    region.origin = number("origin", start, start + between(1, 15));
    region.size = number("size", between(1, room), room + between(17, 99));

    cl_mem parent = POINTER("buffer", new_buffer(start + room + 16), NULL);

    fault_arm(armed_call, armed_code);

    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);

    return part ? clReleaseMemObject(part) : code;
}

static cl_int set_argument(void)
{
    size_t index = number("arg_index", between(2, 4), between(5, 99));
    size_t size = number("arg_size", 4, (size_t)8 << between(0, 4));
    const void *value = POINTER("arg_value", host, NULL);
    cl_kernel kernel = POINTER("kernel", new_kernel("blur_rows"), NULL);

    fault_arm(armed_call, armed_code);
    return clSetKernelArg(kernel, (cl_uint)index, size, value);
}

static cl_int launch_kernel(void)
{
    static const char *const names[] = {"(dimension 0)", "(dimension 1)", "(dimension 2)"};
    /* One local size, since PoCL compiles the kernel anew for each. */
    size_t global[3], local[3] = {4, 3, 2};

    for (size_t i = 0; i < 3; i++) {
        size_t whole = local[i] * between(1, 5);

        global[i] = number(names[i], whole, whole + 1);
    }

    size_t dimensions = number("work_dim", 3, between(4, 99));
    cl_kernel kernel = POINTER("argument 0", ready_kernel(), new_kernel("clear_plane"));
    struct command to = command(false); /* PoCL launches even with NULL in the list */

    return clEnqueueNDRangeKernel(to.queue, kernel, (cl_uint)dimensions, NULL, global, local,
                                  WAITING(to));
}

static cl_int query_device(void)
{
    static const cl_device_info names[] = {CL_DEVICE_TYPE, CL_DEVICE_NAME,
                                           CL_DEVICE_LOCAL_MEM_SIZE};
    size_t name = POINTER("param_name", names[between(0, 2)], between(0x5000, 0x5fff));
    size_t room = number("param_value_size", between(256, 999), between(1, 7));
    cl_device_id asked = POINTER("device", device, NULL);

    fault_arm(armed_call, armed_code);
    return clGetDeviceInfo(asked, (cl_device_info)name, room, host, NULL);
}

static const struct trial {
    const char *call;
    cl_int (*make)(void);
} trials[] = {
    {"clEnqueueReadBuffer", read_buffer},      {"clEnqueueCopyBuffer", copy_buffer},
    {"clEnqueueFillBuffer", fill_buffer},      {"clEnqueueWriteBufferRect", write_rectangle},
    {"clEnqueueReadImage", read_image},        {"clCreateImage", create_image},
    {"clCreateSubBuffer", create_sub_buffer},  {"clSetKernelArg", set_argument},
    {"clEnqueueNDRangeKernel", launch_kernel}, {"clGetDeviceInfo", query_device},
};

static cl_int attempt(const struct trial *trial, int seed, int broken, cl_int fault)
{
    memcpy(random_state, (unsigned short[]){0x330e, (unsigned short)seed, 0}, sizeof random_state);
    choices = 0;
    broken_choice = broken;
    broken_value = "";
    armed_call = fault ? trial->call : NULL;
    armed_code = fault;

    cl_int code = trial->make();

    MUST(clFinish(queue));
    return code;
}

TEST_EACH(the_broken_argument_is_named, COUNT(trials))
{
    start(POCL);
    for (int seed = 0; seed < SEEDS; seed++) {
        MUST(attempt(&trials[_i], seed, NONE, CL_SUCCESS));
        for (int broken = choices - 1; broken >= 0; broken--)
            EXPECT(attempt(&trials[_i], seed, broken, CL_SUCCESS), trials[_i].call, broken_name,
                   broken_value);
    }
}
END_TEST

TEST_EACH(no_cause_is_invented_for_a_valid_call, COUNT(trials) * COUNT(drivers))
{
    const struct trial *trial = &trials[(size_t)_i / COUNT(drivers)];

    start(drivers[(size_t)_i % COUNT(drivers)]);
    for (int i = 1; i < OPENCL_CODE_COUNT; i++) {
        cl_int code = (cl_int)opencl_codes[i].value;

        ck_assert_int_eq(attempt(trial, i, NONE, code), code);
        ck_assert_int_eq(last_record()->native, code);
        assert_contains(last_record()->message, "no cause found in the arguments (");
    }
}
END_TEST
