/*
 * The tables of scripts, in scripts.c. Each ends with a null list.
 */
#pragma once

#include "types.h"

enum { LIST_PATROL = 1, LIST_FIGHT, LIST_FLINCH, LIST_SENTRY, LIST_FIRST_BACKGROUND = 100 };

extern const struct ailist g_GlobalAilists[];
extern const struct stagesetup g_StageSetup;
