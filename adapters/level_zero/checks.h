/* Why a Level Zero call failed. */
#ifndef ADAPTERS_LEVEL_ZERO_CHECKS_H
#define ADAPTERS_LEVEL_ZERO_CHECKS_H

#include "explain/findings.h"
#include "level_zero/level_zero.h"

extern const struct explainer level_zero_explainer;

void explain_build(struct why *why, void *const *log);

#endif
