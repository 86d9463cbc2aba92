/* Included by the game's linker script. link.h, which check.py writes, has the objects and the hooks. */

#define PDRT_QUOTE(path) #path
#define PDRT_PATH(path) PDRT_QUOTE(path)
#include PDRT_PATH(../build/ROMID/pdrt/link.h)
