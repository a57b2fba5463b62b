#include "spdlog_rival.h"

#include "stage.h"

#include <mutex>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/basic_file_sink.h>

namespace
{

/* The least a callback sink can do: the message is handed on bare, with no pattern applied. */
class callback_sink : public spdlog::sinks::base_sink<std::mutex>
{
  public:
    explicit callback_sink(void (*function)(const char *)) : callback(function)
    {
    }

  private:
    void sink_it_(const spdlog::details::log_msg &line) override
    {
        callback(line.payload.data());
    }
    void flush_() override
    {
    }
    void (*callback)(const char *);
};

spdlog::logger &logger_of(const void *logger)
{
    return *const_cast<spdlog::logger *>(static_cast<const spdlog::logger *>(logger));
}

} // namespace

const void *spdlog_to_callback(void (*callback)(const char *))
{
    return new spdlog::logger("bench", std::make_shared<callback_sink>(callback));
}

const void *spdlog_to_file(const char *path)
{
    auto *logger =
        new spdlog::logger("bench", std::make_shared<spdlog::sinks::basic_file_sink_mt>(path));

    /* The same bytes as our lines, with the process id as plain text. */
    logger->set_pattern("urlast[12345] %n %l: %v");
    logger->flush_on(spdlog::level::err);
    return logger;
}

#define SPDLOG_LOOP(name, call) \
    void name(size_t count, const void *logger) \
    { \
        for (size_t turn = 0; turn < count; turn++) { \
            logger_of(logger).call; \
            BENCH_USE(turn); \
        } \
    }
#define SPDLOG_FORMATTED \
    "kernel '{}': global size {} is not a multiple of local size {}", "clear_plane", turn, 96

SPDLOG_LOOP(spdlog_level_off, debug(SPDLOG_FORMATTED))
SPDLOG_LOOP(spdlog_literal, info(LITERAL))
SPDLOG_LOOP(spdlog_formatted, info(SPDLOG_FORMATTED))
SPDLOG_LOOP(spdlog_error, error(LITERAL))
