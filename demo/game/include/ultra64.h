/*
 * The basic types. This header and its neighbours have the names that the runtime's shims include.
 */
#pragma once

#include <stddef.h>

typedef signed char s8;
typedef unsigned char u8;
typedef short s16;
typedef unsigned short u16;
typedef int s32;
typedef unsigned int u32;
typedef float f32;
typedef s32 bool;
typedef s16 RoomNum;

enum { false, true };
