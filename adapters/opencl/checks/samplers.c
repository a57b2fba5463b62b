#include "common.h"

void explain_sampler(struct why *why, uint64_t normalized, uint64_t addressing, uint64_t filter)
{
    check_feature(why, "images", CL_DEVICE_IMAGE_SUPPORT);
    if (normalized > CL_TRUE)
        why_broken(why, CL_INVALID_VALUE,
                   "normalized_coords is %" PRIu64 ", but must be CL_TRUE or CL_FALSE", normalized);
    if (addressing < CL_ADDRESS_NONE || addressing > CL_ADDRESS_MIRRORED_REPEAT)
        report_constant(why, CL_INVALID_VALUE, "addressing_mode", addressing,
                        "one of the CL_ADDRESS_ modes");
    if (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR)
        report_constant(why, CL_INVALID_VALUE, "filter_mode", filter,
                        "CL_FILTER_NEAREST or CL_FILTER_LINEAR");
    if (!normalized &&
        (addressing == CL_ADDRESS_REPEAT || addressing == CL_ADDRESS_MIRRORED_REPEAT))
        why_broken(why, CL_INVALID_VALUE,
                   "addressing_mode %s requires normalized coordinates, but normalized_coords is "
                   "CL_FALSE",
                   as_constant(why, addressing));
}

void explain_sampler_properties(struct why *why, const cl_sampler_properties *sampler_properties)
{
    uint64_t normalized = CL_TRUE, addressing = CL_ADDRESS_CLAMP, filter = CL_FILTER_NEAREST;
    const struct property_rule rules[] = {{CL_SAMPLER_NORMALIZED_COORDS, &normalized},
                                          {CL_SAMPLER_ADDRESSING_MODE, &addressing},
                                          {CL_SAMPLER_FILTER_MODE, &filter},
                                          {0}};

    check_properties(why, "sampler_properties", sampler_properties, sizeof(cl_sampler_properties),
                     CL_INVALID_VALUE, rules);
    explain_sampler(why, normalized, addressing, filter);
    if (!sampler_properties)
        why_suspect(why, CL_INVALID_VALUE,
                    "sampler_properties is NULL, and the driver needs a list");
}
