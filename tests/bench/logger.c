/* The logger beside spdlog. */
#include "spdlog_rival.h"
#include "stage.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char our_path[] = P_tmpdir "/urlast-bench-XXXXXX",
            their_path[] = P_tmpdir "/urlast-bench-XXXXXX";
static int their_file;
static ur_adapter_handle_t to_file;

static void take_message(const char *message)
{
    BENCH_USE(message);
}

static void take_line(ur_logger_level_t level, const char *message, void *user_data)
{
    (void)level, (void)user_data;
    BENCH_USE(message);
}

static void capture_one_line(void)
{
    char *text;

    urBeginLogCapture(UR_LOGGER_LEVEL_INFO);
    UR_LOG_TO(stage, UR_LOGGER_LEVEL_INFO, LITERAL);
    urEndLogCapture(&text);
    free(text);
}

#define LINE "urlast[12345] bench error: " LITERAL "\n"

BENCH_LOOP(level_off, UR_LOG_TO(stage, UR_LOGGER_LEVEL_DEBUG, FORMATTED); BENCH_USE(turn))
BENCH_LOOP(level_off_call, urLog(stage.adapter, UR_LOGGER_LEVEL_DEBUG, FORMATTED))
BENCH_LOOP(literal, UR_LOG_TO(stage, UR_LOGGER_LEVEL_INFO, LITERAL))
BENCH_LOOP(formatted, UR_LOG_TO(stage, UR_LOGGER_LEVEL_INFO, FORMATTED))
BENCH_LOOP(format_alone, char to[256]; snprintf(to, sizeof to, FORMATTED); BENCH_USE(to))
BENCH_LOOP(failure, urSetLastResult(platform, FAILED, -54, LITERAL))
BENCH_LOOP(file_literal, urLog(to_file, UR_LOGGER_LEVEL_INFO, LITERAL))
BENCH_LOOP(file_error, urLog(to_file, UR_LOGGER_LEVEL_ERROR, LITERAL))
BENCH_LOOP(write_alone, BENCH_USE(write(their_file, LINE, strlen(LINE))))
BENCH_LOOP(capture, capture_one_line())
BENCH_LOOP(set_callback, urSetLoggerCallback(stage.adapter, take_line, NULL, UR_LOGGER_LEVEL_INFO))
BENCH_LOOP(set_level, urSetLoggerCallbackLevel(stage.adapter, UR_LOGGER_LEVEL_INFO))
BENCH_LOOP(get_level, ur_logger_level_t level; urGetLoggerLevel(stage.adapter, &level))

static size_t text_length;
static char *escaped;
BENCH_LOOP(escape, BENCH_USE(urEscapeText(escaped, text_length + 1, argument, text_length)))
BENCH_LOOP(copy_alone, BENCH_USE(memcpy(escaped, argument, text_length)))

static void time_callbacks(unsigned threads, const void *spdlog)
{
    char title[80];

    snprintf(title, sizeof title, "Log with the level off, %u thread(s)", threads);
    BENCH(title, {"UR_LOG", level_off, NULL, threads},
          {"spdlog", spdlog_level_off, spdlog, threads, 5},
          {"urLog", level_off_call, NULL, threads});
    snprintf(title, sizeof title, "Log a literal to a callback, %u thread(s)", threads);
    BENCH(title, {"UR_LOG", literal, NULL, threads}, {"spdlog", spdlog_literal, spdlog, threads, 2},
          {"urSetLastResult, which logs", failure, NULL, threads});
    snprintf(title, sizeof title, "Log a formatted line to a callback, %u thread(s)", threads);
    BENCH(title, {"UR_LOG", formatted, NULL, threads},
          {"floor: snprintf", format_alone, NULL, threads, .slower_by_at_most = 1.3},
          {"spdlog", spdlog_formatted, spdlog, threads},
          {"UR_LOG, 1 thread", threads > 1 ? formatted : NULL});
}

static void time_files(unsigned threads, const void *spdlog)
{
    char title[80];

    snprintf(title, sizeof title, "Log a literal to a buffered file, %u thread(s)", threads);
    BENCH(title, {"urLog", file_literal, NULL, threads},
          {"spdlog", spdlog_literal, spdlog, threads, 2});
    snprintf(title, sizeof title, "Log an error to a file, flushed, %u thread(s)", threads);
    BENCH(title, {"urLog", file_error, NULL, threads}, {"spdlog", spdlog_error, spdlog, threads},
          {"floor: write", write_alone, NULL, threads});
    if (truncate(our_path, 0) != 0 || truncate(their_path, 0) != 0)
        abort();
}

int main(void)
{
    char setting[80];

    their_file = mkostemp(their_path, O_APPEND);
    close(mkstemp(our_path));
    snprintf(setting, sizeof setting, "level:info;output:file,%s", our_path);
    setenv("URLAST_LOG_MOCK", setting, 1);
    stage_start();
    urFindAdapter("mock", &to_file);

    BENCH("Logger, other calls", {"begin a capture, log and end", capture},
          {"urGetLoggerLevel", get_level}, {"urSetLoggerCallback", set_callback},
          {"urSetLoggerCallbackLevel", set_level});
    urSetLoggerCallback(stage.adapter, take_line, NULL, UR_LOGGER_LEVEL_INFO);
    for (unsigned threads = 1; threads <= 2; threads++) {
        time_callbacks(threads, spdlog_to_callback(take_message));
        time_files(threads, spdlog_to_file(their_path));
    }
    unlink(our_path);
    unlink(their_path);

    const char *text = stage_text(text_length = 1 << 20);

    escaped = malloc(text_length + 1);
    BENCH("Escape 1 MiB", {"urEscapeText", escape, text}, {"floor: memcpy", copy_alone, text});
    return 0;
}
