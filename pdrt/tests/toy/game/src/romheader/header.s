.data
.word 0x80371240
.org 0x20
.ascii "Toy"
.org 0x3b
.ascii "NTYE\0"
