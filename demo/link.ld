/* Read after n64-sys/link.ld. Drops the functions that exist only to define the layout symbols. */
SECTIONS {
	/DISCARD/ : { *(.options) }
}
