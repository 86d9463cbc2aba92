#define LIBFILES(section) build/ROMID/lib/heap.o (section) build/ROMID/lib/dice.o (section)
#define GAMEFILES(section) build/ROMID/game/guard.o (section)

OUTPUT_ARCH (mips)

SECTIONS
{
	_libzipSegmentRomStart = 0x1000;
	_libzipSegmentRomEnd = 0x5000;
	_datazipSegmentRomStart = 0x5000;
	_datazipSegmentRomEnd = 0x6000;
	_gamezipSegmentRomStart = 0x6000;
	_gamezipSegmentRomEnd = 0x8000;

	.romheader : {
		build/ROMID/romheader.o (.data);
	}

	. = 0x70001000;
	.lib : {
		LIBFILES(.text)
		LIBFILES(.rodata)
		. += 0x2000;
	}
	.game : {
		GAMEFILES(.text)
		GAMEFILES(.rodata)
	}
	.data : {
		LIBFILES(.data)
		GAMEFILES(.data)
	}
	.bss : {
		LIBFILES(.bss)
		GAMEFILES(.bss)
	}
	/DISCARD/ : { *(*) }
}
