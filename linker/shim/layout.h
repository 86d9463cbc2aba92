/*
 * Gives the runtime's prebuilt objects this tree's struct layouts and constants, as absolute symbols.
 */
#ifndef PDRT_LAYOUT_H
#define PDRT_LAYOUT_H

#include <ultra64.h>
#include "constants.h"
#include "types.h"

#define PDRT_MEMBER(type, field) (((struct type *)0)->field)
#define PDRT_IS_INTEGER(member, bytes, issigned) \
	(sizeof(member) == bytes && __builtin_classify_type(member) != __builtin_classify_type(0.0f) \
		&& (bytes == 4 || ((__typeof__(member))-1 < 0) == issigned))

#define PDRT_IS_i8(member)  PDRT_IS_INTEGER(member, 1, 1)
#define PDRT_IS_u8(member)  PDRT_IS_INTEGER(member, 1, 0)
#define PDRT_IS_i16(member) PDRT_IS_INTEGER(member, 2, 1)
#define PDRT_IS_u16(member) PDRT_IS_INTEGER(member, 2, 0)
#define PDRT_IS_i32(member) PDRT_IS_INTEGER(member, 4, 1)
#define PDRT_IS_u32(member) PDRT_IS_INTEGER(member, 4, 0)
#define PDRT_IS_f32(member) __builtin_types_compatible_p(__typeof__(member), float)
#define PDRT_IS_ptr(member) (__builtin_classify_type(member) == __builtin_classify_type((void *)0))
#define PDRT_IS_any(member) 1

/*
 * Only an asm statement inside a function can take a constant. The function's code goes to a section
 * that the game's link discards. The symbol is weak because several modules may define it.
 */
#define PDRT_ABSOLUTE(symbol, value) \
	__attribute__((used, section(".options"))) static void symbol##_define(void) \
	{ \
		__asm__(".weak " #symbol "\n.set " #symbol ", %0" : : "n"(value)); \
	}

#define PDRT_OFFSETOF(symbol, type, field, kind) \
	_Static_assert(PDRT_IS_##kind(PDRT_MEMBER(type, field)), "pdrt expects " #type "." #field " to be " #kind); \
	_Static_assert(__builtin_offsetof(struct type, field) < 0x8000, "pdrt can't reach " #type "." #field); \
	PDRT_ABSOLUTE(symbol, __builtin_offsetof(struct type, field))

#define PDRT_SIZEOF(symbol, type) PDRT_ABSOLUTE(symbol, sizeof(struct type))
#define PDRT_CONST(symbol, name)  PDRT_ABSOLUTE(symbol, (int)(name))

#endif
