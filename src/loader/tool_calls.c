/* The calls with which a tool adds an observer or an injector for the life of the process. */
#include "loader/announce.h"
#include "loader/error.h"
#include "loader/registry.h"

ur_result_t urObserveRecords(ur_observer_t observer)
{
    if (!observer)
        return error_null(__func__, "observer");
    if (!announce_add_observer(observer))
        return error_set(UR_RESULT_ERROR_OUT_OF_RESOURCES, "%s: the limit is %d observers",
                         __func__, MOST_OBSERVERS);
    return UR_RESULT_SUCCESS;
}

ur_result_t urAddInjector(ur_injector_t injector)
{
    if (!injector)
        return error_null(__func__, "injector");
    if (!registry_add_injector(injector))
        return error_set(UR_RESULT_ERROR_OUT_OF_RESOURCES, "%s: the limit is %d injectors",
                         __func__, MOST_ADDED_INJECTORS);
    return UR_RESULT_SUCCESS;
}
