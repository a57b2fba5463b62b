/* The built-in `mock` adapter: a backend whose platforms and results a test decides.
 * See urAddMockPlatform(3). */
#ifndef URLAST_MOCK_H
#define URLAST_MOCK_H

#include <urlast/urlast.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The handle is any value but NULL that no adapter owns. It is never dereferenced. */
URLAST_API ur_result_t urAddMockPlatform(ur_platform_handle_t platform, const char *name);
/* Also drops what is still scripted for the platform. */
URLAST_API ur_result_t urRemoveMockPlatform(ur_platform_handle_t platform);

/* Queues the outcome of one urCallMock on `platform`. Success with a message is a warning; with a
 * NULL or empty message it is a plain success. The message is copied. */
URLAST_API ur_result_t urScriptMockResult(ur_platform_handle_t platform, ur_result_t result,
                                          int64_t native, const char *message);
/* Stands for a backend call: records and returns the next outcome, or success with none left. */
URLAST_API ur_result_t urCallMock(ur_platform_handle_t platform);

#ifdef __cplusplus
}
#endif

#endif
