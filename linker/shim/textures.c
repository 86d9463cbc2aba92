/*
 * A texture's bit fields, which have no offset for the runtime to read them at.
 */
#include <ultra64.h>
#include "constants.h"
#include "types.h"

u32 pdrt_tex_number(struct tex *tex)
{
	return tex->texturenum;
}

struct tex *pdrt_tex_next(struct tex *tex)
{
	return tex->next ? (struct tex *)PHYS_TO_K0(tex->next) : NULL;
}
