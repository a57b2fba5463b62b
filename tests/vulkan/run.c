/* Unchanged programs under the tool. */
#include "support/suite.h"
#include "support/system.h"

#include <stdlib.h>
#include <unistd.h>

#define TOOL build_path("bin/urlast")
#define PROGRAM build_path("tests/vulkan-program")

static void need(const char *program)
{
    if (getenv("NEW_VULKAN"))
        skip_test(
            "Debian's programs cannot load conda-forge's Mesa; make test-vulkan-run has them");
    if (run("command -v %s", program).status != 0)
        skip_test(format("needs %s: run make deps", program));
}

/* Returns what the command did when it was watched. */
static struct outcome compare(const char *command)
{
    struct outcome bare = run("%s", command), watched = run("%s run -- %s", TOOL, command);

    ck_assert_msg(bare.status == 0 && *bare.out, "%.500s", bare.err);
    ck_assert_msg(strcmp(watched.out, bare.out) == 0, "the output of %s changed", command);
    assert_lacks(watched.err, "not watched");
    return watched;
}

static void assert_unchanged(const char *command)
{
    struct outcome watched = compare(command);

    ck_assert_int_eq(watched.status, 0);
    assert_lacks(watched.err, "urlast: vk");
}

TEST(program_is_given_the_same_commands)
{
    const char *names = scratch_path("names");

    run("grep -ow 'vk[A-Z][A-Za-z0-9]*' /usr/include/vulkan/vulkan_core.h | sort -u >%s", names);
    assert_contains(read_file(names), "vkSetDebugUtilsObjectNameEXT");
    assert_unchanged(format("%s look-up <%s", PROGRAM, names));
}

TEST(own_messenger_hears_the_same)
{
    struct outcome watched = compare(format("%s listen", PROGRAM));

    assert_contains(watched.out, "sparseResidency16Samples not supported");
    assert_contains(watched.err, "the driver said: ");
}

TEST(validation_layer_still_prints)
{
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
    assert_contains(run("%s run -- %s invalid", TOOL, PROGRAM).out, "VUID-VkFenceCreateInfo-flags");
}

TEST(unsupported_format_is_a_probe)
{
    struct outcome outcome = run("%s run -- %s ask", TOOL, PROGRAM);

    assert_contains(outcome.err, "VK_ERROR_FORMAT_NOT_SUPPORTED");
    assert_contains(outcome.err, "1 probe");
    assert_lacks(outcome.err, "1 failure");
}

TEST(leaks_are_reported)
{
    assert_contains(run("%s run --leaks -- %s leak", TOOL, PROGRAM).err,
                    "1 fence from vkCreateFence");
    assert_lacks(run("%s run --leaks -- %s", TOOL, PROGRAM).err, "from vk");
}

TEST(crash_names_the_call)
{
    assert_contains(run("%s run -- %s crash", TOOL, PROGRAM).err, "was in vkResetFences");
}

TEST(crash_on_text_is_doubted)
{
    assert_contains(run("%s run -- %s text", TOOL, PROGRAM).err,
                    "doubt: the module of pCreateInfos[0] is not SPIR-V");
}

TEST_EACH(hang_says_what_would_never_come, 3)
{
    static const char *const hangs[][2] = {
        {"fence", "pFences[0] had not been given to vkQueueSubmit since it was created"},
        {"timeline", "it waits for a timeline semaphore to reach 7"},
        {"queue", "a submission waits for a timeline semaphore to reach 7"}};

    assert_contains(run("%s run --timeout 2 -- %s %s", TOOL, PROGRAM, hangs[_i][0]).err,
                    hangs[_i][1]);
}

TEST(sweep_refuses_each_call)
{
    struct outcome outcome = run("%s sweep -- %s", TOOL, PROGRAM);

    assert_contains(outcome.out, "vkCreateInstance");
    assert_contains(outcome.out, "vkCreateFence");
}

TEST(tool_knows_the_codes_and_the_drivers)
{
    assert_contains(run("%s explain vulkan -9", TOOL).out, "VK_ERROR_INCOMPATIBLE_DRIVER");
    assert_contains(run("%s list", TOOL).out, "platform: Vulkan loader");
    assert_contains(run("VK_ICD_FILENAMES=/no/such.json %s list", TOOL).out,
                    "names '/no/such.json', which does not exist");
}

TEST(vulkaninfo_is_unchanged)
{
    need("vulkaninfo");
    /* The whole report has the memory that is free at the moment. */
    assert_unchanged("sh -c 'vulkaninfo | grep -v \"budget\\|usage\"'");
}

TEST(ffmpeg_filter_is_unchanged)
{
    need("ffmpeg");
    assert_unchanged("ffmpeg -v error -init_hw_device vulkan -f lavfi -i testsrc=s=64x64:d=0.08 "
                     "-vf format=rgba,hwupload,hflip_vulkan,hwdownload,format=rgba -f framemd5 -");
}

TEST(wgpu_is_unchanged)
{
    if (!getenv("NEW_VULKAN"))
        skip_test("needs wgpu-py: run make deps-optional, and make test-vulkan-run-new");
    setenv("WGPU_BACKEND_TYPE", "Vulkan", 1);
    assert_unchanged(format("%s/bin/python tests/vulkan/squares.py", getenv("NEW_VULKAN")));
}
