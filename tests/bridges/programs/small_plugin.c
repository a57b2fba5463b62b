/* A PI plugin with one platform, whose last error a test sets. PLUGIN_VERSION changes its reply. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

struct table {
    char host_version[20], plugin_version[20];
    char *targets;
    void *functions[159];
};

EXPORTED int32_t piPluginInit(struct table *table);
EXPORTED int32_t piPluginGetLastError(char **message);
EXPORTED void set_plugin_error(int32_t code, const char *message);

static char platform;
static _Thread_local int32_t last_code;
static _Thread_local char last_message[256];

static int32_t get_platforms(uint32_t capacity, void **platforms, uint32_t *count)
{
    if (capacity)
        *platforms = &platform;
    if (count)
        *count = 1;
    return 0;
}

static int32_t get_platform_info(void *handle, uint32_t name, size_t size, void *value,
                                 size_t *size_out)
{
    (void)handle, (void)size_out;
    snprintf(value, size, "Small %#x", name);
    return 0;
}

int32_t piPluginInit(struct table *table)
{
    const char *version = getenv("PLUGIN_VERSION");

    if (strcmp(table->host_version, "15.47") != 0 || (version && !*version))
        return -59;
    snprintf(table->plugin_version, sizeof table->plugin_version, "%s",
             version ? version : "15.47.1");
    table->functions[0] = get_platforms;
    table->functions[1] = get_platform_info;
    table->functions[109] = piPluginGetLastError;
    return 0;
}

int32_t piPluginGetLastError(char **message)
{
    *message = last_message;
    return last_code;
}

void set_plugin_error(int32_t code, const char *message)
{
    last_code = code;
    snprintf(last_message, sizeof last_message, "%s", message);
}
