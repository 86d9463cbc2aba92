/* The game's linker script takes four sections from an object, by their plain names. */
SECTIONS {
	.text 0 : { *(.text .text.*) }
	.rodata 0 : { *(.rodata .rodata.*) }
	.data 0 : { *(.data .data.*) }
	.bss 0 : { *(.bss .bss.*) }
	/DISCARD/ : { *(.pdr .comment .note.* .eh_frame .mdebug.* .llvmbc .llvmcmd) }
}
