/* Reading the command line. A mistake in it ends the tool with EXIT_USAGE. */
#ifndef TOOL_USAGE_H
#define TOOL_USAGE_H

#include "testing/catalog.h"
#include "testing/rules.h"

#include <getopt.h>
#include <stdnoreturn.h>

/* The `val` of a command's own options starts here, clear of every short option. */
enum { USAGE_FIRST_OPTION = 256 };
#define USAGE_LAST_OPTIONS \
    {"help", no_argument, NULL, 'h'}, \
    { \
        0 \
    }

noreturn void usage_help(void);
bool usage_is_help(const char *argument);
/* Like getopt_long. Options end at the program's name, which must be there. */
int usage_next_option(int argc, char **argv, const struct option *options);
int64_t usage_number(const char *option, const char *text, int64_t least, int64_t most);
double usage_seconds(const char *option, char *text);
/* Opens the catalog of the adapter with that name, or of them all for NULL. */
void usage_catalog(struct catalog *catalog, const char *typed_name);
/* The caller frees them with rules_free. */
struct rule *usage_rules(const char *text);

#endif
