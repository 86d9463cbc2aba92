# A toy with the names and anchors that pdrt relies on in a checkout. Its "ROM" is only an ELF.
ROMID ?= ntsc-final
MATCHING = 1
COMPILER = $(if $(filter 1,$(MATCHING)),ido,gcc)
GCC_OPT_LVL = -Os
PAL = 0

TOOLCHAIN = mips-linux-gnu
CC := $(TOOLCHAIN)-gcc
AS := $(TOOLCHAIN)-as
B_DIR := build/$(ROMID)
C_DEFINES := -DVERSION=2 -DPAL=0 $(EXTRA)
CFLAGS := $(C_DEFINES) -I src/include -march=vr4300 -mabi=32 -mno-abicalls -ffreestanding -G 0 -Wall -Werror

C_FILES := $(wildcard src/game/*.c src/lib/*.c)
S_FILES := $(wildcard src/lib/*.s)
C_O_FILES := $(C_FILES:src/%.c=$(B_DIR)/%.o)
S_O_FILES := $(S_FILES:src/%.s=$(B_DIR)/%.o)
O_FILES := $(C_O_FILES) $(S_O_FILES) $(B_DIR)/romheader.o

default: rom

$(B_DIR)/stage1.elf: $(O_FILES) ld/pd.ld
	$(CC) -E -P -undef -x c -DROMID=$(ROMID) ld/pd.ld > $(B_DIR)/pd.ld
	$(TOOLCHAIN)-ld -z muldefs -T $(B_DIR)/pd.ld -o $@

$(B_DIR)/romheader.o: src/romheader/header.s
	mkdir -p $(@D) && $(AS) -march=vr4300 $< -o $@

$(B_DIR)/%.o: src/%.c
	mkdir -p $(@D) && $(CC) $(CFLAGS) $(GCC_OPT_LVL) -c $< -o $@

$(B_DIR)/%.o: src/%.s
	mkdir -p $(@D) && $(CC) -E -P -x assembler-with-cpp $(C_DEFINES) $< | $(AS) -march=vr4300 -o $@

rom: $(B_DIR)/stage1.elf
