/* The bridge to the plugins of DPC++ 2024, whose platforms route to their piPluginGetLastError. */
#include "bridge/bridge.h"
#include "elf/library.h"
#include "pi/codes.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define PI_VERSION "15.47"
enum { PI_PLATFORM_INFO_NAME = 0x902 };

/* What piPluginInit fills in. */
struct plugin_table {
    char host_version[20];
    char plugin_version[20];
    char *targets;
    int32_t (*get_platforms)(uint32_t capacity, ur_platform_handle_t *platforms, uint32_t *count);
    int32_t (*get_platform_info)(ur_platform_handle_t platform, uint32_t name, size_t size,
                                 void *value, size_t *size_out);
    /* 158 more in 15.47. Another version writes its own number before we can see that it is one. */
    void *rest[1024];
};

struct plugin {
    void *library;
    int32_t (*last_error)(char **message);
    struct plugin_table table;
};

static _Atomic(struct plugin *) plugins[BRIDGE_SOURCES];

static ur_result_t add_platforms(unsigned source)
{
    const struct plugin_table *table = &plugins[source]->table;
    ur_platform_handle_t platforms[BRIDGE_PLATFORMS];
    ur_result_t result = UR_RESULT_SUCCESS;
    uint32_t count = 0;
    int32_t code = table->get_platforms(0, NULL, &count);

    count = count < BRIDGE_PLATFORMS ? count : BRIDGE_PLATFORMS;
    if (code == 0 && count > 0)
        code = table->get_platforms(count, platforms, NULL);
    if (code != 0)
        return ur_link.loader->decline(UR_RESULT_ERROR_UNINITIALIZED,
                                       "piPlatformsGet failed with %d", (int)code);
    for (uint32_t i = 0; i < count && result == UR_RESULT_SUCCESS; i++) {
        char name[256] = "";

        table->get_platform_info(platforms[i], PI_PLATFORM_INFO_NAME, sizeof name - 1, name, NULL);
        result = bridge_add_platform(source, platforms[i], NULL, name);
    }
    return result;
}

static ur_result_t start_plugin(struct plugin *plugin, const char *path)
{
    int32_t (*init)(struct plugin_table *) =
        (int32_t(*)(struct plugin_table *))library_lookup(plugin->library, "piPluginInit");
    const char *version = plugin->table.plugin_version;

    if (!init)
        return ur_link.loader->decline(UR_RESULT_ERROR_INVALID_BINARY,
                                       "%s: not a PI plugin: it has no piPluginInit", path);
    plugin->last_error =
        (int32_t(*)(char **))library_lookup(plugin->library, "piPluginGetLastError");
    if (!plugin->last_error)
        return ur_link.loader->decline(
            UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
            "%s: the plugin does not export piPluginGetLastError, and the table entry "
            "of such a plugin aborts the process; register its backend's own plugin",
            path);
    memcpy(plugin->table.host_version, PI_VERSION, sizeof PI_VERSION);

    int32_t code = init(&plugin->table);

    if (code != 0)
        return ur_link.loader->decline(UR_RESULT_ERROR_UNSUPPORTED_VERSION,
                                       "%s: piPluginInit refused PI " PI_VERSION " with %d", path,
                                       (int)code);
    if (strcmp(version, PI_VERSION) != 0 &&
        strncmp(version, PI_VERSION ".", strlen(PI_VERSION ".")) != 0)
        return ur_link.loader->decline(
            UR_RESULT_ERROR_UNSUPPORTED_VERSION,
            "%s: the plugin speaks PI %.20s, this bridge needs " PI_VERSION, path, version);
    if (!plugin->table.get_platforms || !plugin->table.get_platform_info)
        return ur_link.loader->decline(
            UR_RESULT_ERROR_INVALID_BINARY,
            "%s: the plugin's table lacks piPlatformsGet or piPlatformGetInfo", path);
    return UR_RESULT_SUCCESS;
}

static ur_result_t register_plugin(const char *path)
{
    void *library = ur_link.loader->open_library(path);

    if (!library)
        return UR_RESULT_ERROR_INVALID_BINARY;
    for (unsigned source = 0; source < BRIDGE_SOURCES && plugins[source]; source++)
        if (plugins[source]->library == library)
            return add_platforms(source);

    struct plugin *plugin = calloc(1, sizeof *plugin);

    if (!plugin)
        return ur_link.loader->decline(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY, "%s: out of memory",
                                       path);
    plugin->library = library;

    ur_result_t result = start_plugin(plugin, path);

    for (unsigned source = 0; result == UR_RESULT_SUCCESS && source < BRIDGE_SOURCES; source++) {
        if (atomic_compare_exchange_strong(&plugins[source], &(struct plugin *){NULL}, plugin)) {
            UR_LOG(UR_LOGGER_LEVEL_INFO, "registered %s, PI %.20s", path,
                   plugin->table.plugin_version);
            return add_platforms(source);
        }
    }
    free(plugin);
    return result ? result
                  : ur_link.loader->decline(UR_RESULT_ERROR_OUT_OF_RESOURCES,
                                            "%s: the limit is %d plugins", path, BRIDGE_SOURCES);
}

static ur_result_t set_option(const char *name, const char *value)
{
    if (strcmp(name, "plugin") != 0)
        return UR_RESULT_ERROR_INVALID_ENUMERATION;
    if (!*value)
        return ur_link.loader->decline(UR_RESULT_ERROR_INVALID_VALUE, "the plugin's path is empty");
    return register_plugin(value);
}

static ur_result_t discover(void)
{
    if (plugins[0])
        return UR_RESULT_SUCCESS;
    return ur_link.loader->decline(
        UR_RESULT_ERROR_UNINITIALIZED,
        "no plugin is registered; a program does that with the option 'plugin'");
}

static void look(unsigned source)
{
    char *text = NULL;
    int32_t code = plugins[source]->last_error(&text);

    if (!bridge_is_news(source, code, text)) {
        bridge_log_if_cleared(source, text);
        return;
    }

    bool has_text = text && *text;
    ur_failure_t failure = {
        .platform = bridge_platform(source, NULL), .native = code, .verbatim = has_text};

    bridge_show(source);
    ur_link.loader->fail(ur_link.adapter, &failure, text);
}

static void refresh(ur_platform_handle_t platform)
{
    bridge_refresh(platform, look);
}

static const ur_adapter_ops_t ops = {
    .abi = UR_ADAPTER_ABI,
    .size = sizeof ops,
    .name = "pi",
    .summary = "the plugins of DPC++ 2024, through piPluginGetLastError",
    .link = &ur_link,
    .code_sets = &pi_code_set,
    .code_set_count = 1,
    .native_is_pi = true,
    .discover = discover,
    .set_option = set_option,
    .refresh = refresh,
};
UR_DEFINE_ADAPTER(ops);
