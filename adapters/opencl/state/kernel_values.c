#include "kernel_values.h"

#include "base/peek.h"
#include "driver_messages.h"
#include "explain/census.h"

#include <sys/resource.h>

struct kernel_home kernel_homes[KERNEL_HOMES + KERNEL_HOMES_SEARCHED];

static struct kernel_home *search(cl_kernel kernel, uint64_t hidden)
{
    struct kernel_home *home = kernel_values_home(kernel);

    for (size_t i = 0; i < KERNEL_HOMES_SEARCHED; i++)
        if (LOAD_RELAXED(home[i].hidden_kernel) == hidden)
            return &home[i];
    return NULL;
}

static struct kernel_home *find_home(cl_kernel kernel)
{
    return kernel ? search(kernel, flight_hide((uintptr_t)kernel)) : NULL;
}

static struct flight_kernel *entry_of(const struct kernel_home *home)
{
    return (struct flight_kernel *)((char *)home->arguments -
                                    offsetof(struct flight_kernel, arguments));
}

static struct flight_argument *find_argument(cl_kernel kernel, cl_uint index)
{
    const struct kernel_home *home = find_home(kernel);

    return home && index < home->count ? &home->arguments[index] : NULL;
}

/* A value that moves from page to page is not worth a system call each time. */
void kernel_values_before_set(const struct call *call, cl_kernel kernel, cl_uint index, size_t size,
                              const void *value)
{
    const struct flight_argument *argument = find_argument(kernel, index);
    uint64_t word;

    if (size != sizeof word || !argument || argument->form == FLIGHT_TAKES_VALUE)
        return;

    bool has_moved = argument->size && argument->address != flight_hide((uintptr_t)value);

    if (!peek_stack(&word, value, size) && (has_moved || !peek(&word, value, size)))
        return;
    call->progress->pointee = flight_hide(word);
    thread_calls_add(call->progress, FLIGHT_HAS_POINTEE);
}

void kernel_values_set(const struct call *call, cl_kernel kernel, cl_uint index, size_t size,
                       const void *value)
{
    struct flight_argument *argument = find_argument(kernel, index);

    if (!argument)
        return;
    argument->value = size == sizeof(cl_mem) && value && argument->form != FLIGHT_TAKES_LOCAL
                          ? flight_hide(kernel_values_word(value))
                          : 0;
    argument->address = flight_hide((uintptr_t)value);
    argument->size = size;
    argument->set_at = (uintptr_t)call->caller;
}

void kernel_values_set_address(cl_kernel kernel, cl_uint index, const void *address)
{
    struct flight_argument *argument = find_argument(kernel, index);

    if (!argument)
        return;
    argument->value = flight_hide((uintptr_t)address);
    argument->address = 0;
    argument->size = FLIGHT_SET_TO_ADDRESS;
}

/* A shortcut has stored a value that the driver did not take. One byte at an address that no
 * shortcut matches is judged as nothing. */
void kernel_values_set_failed(const struct call *call, cl_kernel kernel, cl_uint index)
{
    struct flight_argument *argument = call->progress ? NULL : find_argument(kernel, index);

    if (!argument || (argument->size != sizeof(cl_mem) && argument->size != FLIGHT_SET_TO_ADDRESS))
        return;
    argument->value = 0;
    argument->address = flight_hide(1);
    argument->size = 1;
}

static enum kind kind_taken(cl_kernel kernel, cl_uint index, cl_uint space)
{
    char type[sizeof "sampler_t"] = "";

    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        driver->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
        if (strncmp(type, "queue_t", sizeof type) == 0)
            return KIND_QUEUE;
        return strncmp(type, "sampler_t", sizeof type) == 0 ? KIND_SAMPLER : KIND_NONE;
    }

    cl_uint access =
        ASK(cl_uint, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);

    if (!access || access == CL_KERNEL_ARG_ACCESS_NONE)
        return KIND_BUFFER;
    return ASK(cl_bitfield, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER) &
                   CL_KERNEL_ARG_TYPE_PIPE
               ? KIND_PIPE
               : KIND_IMAGE;
}

/* Returns false if the build kept no details of arguments. */
static bool ask_argument(cl_kernel kernel, cl_uint index, struct flight_argument *argument)
{
    cl_uint space =
        ASK(cl_uint, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    char name[KERNEL_NAME_SIZE] = "";

    if (!space)
        return false;
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        argument->form = FLIGHT_TAKES_LOCAL;
    else if ((argument->kind = (uint8_t)kind_taken(kernel, index, space)))
        argument->form = FLIGHT_TAKES_OBJECT;
    else
        argument->form = FLIGHT_TAKES_VALUE;
    if (argument->form != FLIGHT_TAKES_VALUE)
        driver->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name - 1, name, NULL);
    entries_copy_name(argument->name, sizeof argument->name, name);
    return true;
}

/* On a processor, a group's private memory is on the stack of one of the driver's threads. */
static uint64_t thread_stack_size(void)
{
    static _Atomic uint64_t known;
    struct rlimit stack;

    if (!LOAD_RELAXED(known) && getrlimit(RLIMIT_STACK, &stack) == 0)
        known = stack.rlim_cur;
    return LOAD_RELAXED(known);
}

static void ask_needs(cl_kernel kernel, cl_device_id device, struct flight_kernel_facts *facts)
{
    facts->local_bytes =
        ASK(cl_ulong, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
    facts->local_limit = ASK(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
    if (!(ASK(cl_device_type, clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU))
        return;
    facts->private_bytes =
        ASK(cl_ulong, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE);
    facts->private_limit = thread_stack_size();
}

struct flight_kernel *kernel_values_ask(cl_kernel kernel, cl_program program, cl_uint count)
{
    size_t size = sizeof(struct flight_kernel) + count * sizeof(struct flight_argument);
    struct flight_kernel *asked =
        count <= FLIGHT_MOST_ARGUMENTS ? aligned_alloc(FLIGHT_UNIT, size) : NULL;
    cl_device_id devices[MAX_DEVICES];
    bool was_probing = driver_probing;

    if (!asked)
        return NULL;
    memset(asked, 0, size);
    asked->count = count;
    for (cl_uint i = 0; i < count; i++)
        asked->arguments[i].index = (uint16_t)i;
    if (!program || !driver_messages_are_filtered())
        return asked;
    driver_probing = true;

    cl_uint device_count =
        ASK_ARRAY(devices, MAX_DEVICES, clGetProgramInfo, program, CL_PROGRAM_DEVICES);

    if (device_count && is_live(devices[0], KIND_DEVICE)) {
        /* With several devices, which one a launch is for would have to be asked each time. */
        if (device_count == 1)
            ask_needs(kernel, devices[0], &asked->facts);
        /* OpenCL 1.1 drivers lack the function altogether. */
        if (driver->clGetKernelArgInfo && driver_device_version(devices[0]) >= 120)
            for (cl_uint i = 0; i < count && ask_argument(kernel, i, &asked->arguments[i]); i++)
                continue;
    }
    driver_probing = was_probing;
    return asked;
}

void kernel_values_follow(struct object *kernel, const struct flight_kernel *asked)
{
    const char *name = facts_of(kernel)->command.kernel;
    struct flight_kernel *entry = census_add_kernel(kernel, name, asked ? asked->count : 0);
    struct kernel_home *home = search(reveal_pointer(kernel->key.value), 0);

    if (!entry || !asked || !home)
        return;
    entry->facts = asked->facts;
    entries_copy_name(entry->facts.name, sizeof entry->facts.name, name);
    memcpy(entry->arguments, asked->arguments, asked->count * sizeof *asked->arguments);
    home->count = asked->count;
    home->arguments = entry->arguments;
    home->hidden_kernel = flight_hide(object_value(kernel));
}

void kernel_values_forget(const struct object *kernel)
{
    struct kernel_home *home = find_home(reveal_pointer(kernel->key.value));

    if (!home)
        return;
    home->count = 0;
    home->hidden_kernel = 0;
}

void kernel_values_copy(cl_kernel clone, cl_kernel original)
{
    const struct kernel_home *to = find_home(clone), *from = find_home(original);

    if (!to || !from || to->count != from->count)
        return;
    memcpy(to->arguments, from->arguments, to->count * sizeof(struct flight_argument));
}

static bool is_worth_keeping(const struct flight_argument *argument)
{
    if (argument->form == FLIGHT_TAKES_UNKNOWN)
        return argument->size == sizeof(cl_mem) || argument->size == FLIGHT_SET_TO_ADDRESS ||
               (argument->size && !argument->address);
    return argument->form != FLIGHT_TAKES_VALUE;
}

void kernel_values_describe(struct flight_command *command, cl_kernel kernel)
{
    const struct kernel_home *home = find_home(kernel);
    const struct facts *facts = facts_of(tracked_find(kernel, KIND_KERNEL));
    size_t kept = 0;

    if (home)
        command->kernel = entry_of(home)->facts;
    /* A kernel from before a fork has an empty entry. */
    if (facts && !command->kernel.name[0])
        entries_copy_name(command->kernel.name, sizeof command->kernel.name, facts->command.kernel);
    for (size_t i = 0; home && i < home->count && kept < FLIGHT_USES; i++)
        if (is_worth_keeping(&home->arguments[i]))
            command->uses[kept++] = home->arguments[i];
    command->use_count = (uint8_t)kept;
}
