/* A program that has the console to itself: the crate's `rt` feature, under libdragon's boot code. */
OUTPUT_ARCH(mips)
ENTRY(_start)

SECTIONS {
	. = 0x80000400;
	.boot : { *(.boot) }
	.text : { *(.text .text.*) }
	.rodata : ALIGN(16) { *(.rodata .rodata.*) }
	.data : ALIGN(16) { *(.data .data.*) . = ALIGN(16); }
	.bss (NOLOAD) : ALIGN(16) {
		__bss_start = .;
		*(.bss .bss.* COMMON)
		. = ALIGN(16);
		__bss_end = .;
	}

	/* The stack comes down from the top of the memory that every console has. */
	__stack_top = 0x80400000;
	ASSERT(__bss_end <= __stack_top - 64K, "the program leaves under 64 KB for its stack")

	/* Never loaded: a log string's address is its number. Number 0 is reserved. */
	.defmt 0 (INFO) : { . = 1; *(.defmt.prim.*) *(.defmt.*) }
	ASSERT(SIZEOF(.defmt) < 65534, "too many log strings for 16-bit numbers")
	PROVIDE(_defmt_panic = __defmt_default_panic);

	/DISCARD/ : { *(.MIPS.abiflags .reginfo .pdr .comment .mdebug.*) }
}
