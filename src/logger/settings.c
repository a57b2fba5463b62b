#include "logger/settings.h"

#include "base/setting.h"

static const char wanted_level[] =
    "a level is quiet, error, warning, info, debug or a number from 0";

static int parse_level(struct span word)
{
    static const struct {
        const char *name;
        ur_logger_level_t level;
    } names[] = {
        {"quiet", UR_LOGGER_LEVEL_QUIET},  {"error", UR_LOGGER_LEVEL_ERROR},
        {"warning", UR_LOGGER_LEVEL_WARN}, {"warn", UR_LOGGER_LEVEL_WARN},
        {"info", UR_LOGGER_LEVEL_INFO},    {"debug", UR_LOGGER_LEVEL_DEBUG},
    };
    const int most_verbose = UR_LOGGER_LEVEL_QUIET - UR_LOGGER_LEVEL_DEBUG;
    int verbosity = 0;

    if (word.length && setting_is_off(word))
        return UR_LOGGER_LEVEL_QUIET;
    for (size_t i = 0; i < COUNT(names); i++)
        if (span_is(word, names[i].name))
            return (int)names[i].level;
    for (size_t i = 0; i < word.length; i++) {
        if (word.start[i] < '0' || word.start[i] > '9')
            return LEVEL_UNSET;
        verbosity = verbosity * 10 + (word.start[i] - '0');
        if (verbosity > most_verbose)
            verbosity = most_verbose;
    }
    return word.length ? UR_LOGGER_LEVEL_QUIET - verbosity : LEVEL_UNSET;
}

/* These return what was wanted, or NULL when all is well. */

static const char *take_level(int *level, struct span word)
{
    if (word.length && (word.start[word.length - 1] == ',' || word.start[word.length - 1] == ':'))
        word = span_trim((struct span){word.start, word.length - 1});

    int parsed = parse_level(setting_clean(word));

    if (parsed == LEVEL_UNSET)
        return wanted_level;
    *level = parsed;
    return NULL;
}

static const char *take_output(struct log_settings *settings, struct span rest)
{
    struct span kind = setting_clean(span_split(&rest, ','));

    rest = setting_clean(rest);
    if (span_is(kind, "file") ? rest.length && setting_is_off(rest)
                              : kind.length && setting_is_off(kind)) {
        settings->output = OUTPUT_NONE;
        return NULL;
    }
    if (span_is(kind, "file") && rest.length) {
        settings->output = OUTPUT_FILE;
        settings->path = rest;
        return NULL;
    }
    bool is_stdout = !rest.length && (span_is(kind, "stdout") || span_is(kind, "-"));
    bool is_stderr = !rest.length && span_is(kind, "stderr");

    settings->output = is_stdout ? OUTPUT_STDOUT : OUTPUT_STDERR;
    return is_stdout || is_stderr ? NULL : "an output is stdout, -, stderr or file,PATH";
}

static const char *take_part(struct log_settings *settings, struct span part)
{
    struct span value = part;
    struct span key = span_split(&value, ':');

    value = setting_clean(value);
    if (span_is(key, "level"))
        return take_level(&settings->level, value);
    if (span_is(key, "flush"))
        return take_level(&settings->flush_level, value);
    if (span_is(key, "output"))
        return take_output(settings, value);
    if (!value.length)
        return take_level(&settings->level, part);
    return "a part is level:LEVEL, flush:LEVEL or output:OUTPUT";
}

struct log_settings settings_parse(const char *value)
{
    struct log_settings settings = {.level = LEVEL_UNSET, .flush_level = LEVEL_UNSET};

    for (struct span rest = setting_clean(span_of(value)); rest.length;) {
        struct span part = setting_clean(span_split(&rest, ';'));
        const char *wanted = part.length ? take_part(&settings, part) : NULL;

        if (wanted && !settings.wanted) {
            settings.bad_part = part;
            settings.wanted = wanted;
        }
    }
    return settings;
}
