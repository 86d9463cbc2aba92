# Links the pdrt runtime into the game. The game's Makefile includes this; options are in config.h.

ifneq ($(filter-out clean allclean codeclean extract,$(or $(MAKECMDGOALS),default)),)
    ifeq ($(filter ntsc-final ntsc-1.0,$(ROMID)),)
        $(error pdrt supports ROMID ntsc-final and ntsc-1.0, not $(ROMID))
    endif
    ifneq ($(strip $(COMPILER)),gcc)
        $(error pdrt needs COMPILER = gcc and MATCHING = 0. For an IDO or matching build, run "pdrt uninstall" first)
    endif
    ifneq ($(strip $(PAL)),0)
        $(error pdrt does not support PAL = $(PAL))
    endif
endif

PDRT_OUT := $(B_DIR)/pdrt
PDRT_CHECK := python3 -B pdrt/check.py

# Debian's cross gcc makes position-independent code unless told not to.
CFLAGS += -fno-PIC
PDRT_COMPILER := $(CC) $(CFLAGS) $(GCC_OPT_LVL)

# The runtime needs room in the compressed lib and data segments, and the ROM is full. The game segment
# has hundreds of KB to spare, so the room comes from there. Allocations that you changed stay as they are.
ifeq ($(strip $(ROMALLOCATION_DATA) $(ROMALLOCATION_LIB) $(ROMALLOCATION_GAME)),0x015000 0x038800 0x144ee0)
    ROMALLOCATION_DATA = 0x019000
    ROMALLOCATION_LIB  = 0x048800
    ROMALLOCATION_GAME = 0x130ee0
endif

# The check runs every time, once the asset headers exist, and rewrites only what has changed.
.PHONY: pdrt-always
$(PDRT_OUT)/checked: pdrt-always $(ASSETMGR_O_FILES)
	@$(PDRT_CHECK) build $(PDRT_OUT) --sources $(C_FILES) $(S_FILES) \
		--link-options '$(ROMALLOCATION_DATA) $(ROMALLOCATION_LIB) $(ROMALLOCATION_GAME)' \
		--compiler $(PDRT_COMPILER)

# Each of the game's files is compiled after a header that holds its hooks. Most are empty.
PDRT_CODE := $(sort $(C_O_FILES) $(S_O_FILES))
pdrt_hooks = $(patsubst $(B_DIR)/%.o,$(PDRT_OUT)/hooks/src/%.h,$(1))

$(call pdrt_hooks,$(PDRT_CODE)) $(PDRT_OUT)/flags $(PDRT_OUT)/headers: $(PDRT_OUT)/checked ;
$(PDRT_CODE): $(B_DIR)/%.o: $(PDRT_OUT)/hooks/src/%.h
$(C_O_FILES): CFLAGS += -include $(call pdrt_hooks,$@)
$(S_O_FILES): C_DEFINES += -include $(call pdrt_hooks,$@)

# The game's Makefile tracks neither flags nor headers. An object left over from before a struct was
# edited would disagree with the runtime about its layout.
PDRT_COMPILED := $(C_O_FILES) \
    $(patsubst src/setups/%.c,$(B_DIR)/assets/files/setup/%.o,$(wildcard src/setups/*.c)) \
    $(filter $(O_FILES), \
        $(patsubst src/%.c,$(B_DIR)/%.o,$(wildcard src/*.c)) \
        $(patsubst $(A_DIR)/%.c,$(B_DIR)/assets/%.o,$(wildcard $(A_DIR)/*/*.c)))
PDRT_DEPENDENCIES := $(wildcard $(PDRT_COMPILED:.o=.d))

CFLAGS += -MMD -MP
$(PDRT_COMPILED) $(S_O_FILES): $(PDRT_OUT)/flags Makefile
$(S_O_FILES): $(PDRT_OUT)/headers
$(PDRT_DEPENDENCIES): ;
include $(PDRT_DEPENDENCIES)

$(PDRT_OUT)/romheader.o: $(B_DIR)/romheader.o $(PDRT_OUT)/checked
	@$(TOOLCHAIN)-objcopy -O binary -j .data $< $(@:.o=.bin)
	@$(PDRT_CHECK) header $(PDRT_OUT)
	@$(AS) -march=vr4300 -mabi=32 -EB -o $@ $(@:.o=.s)

$(B_DIR)/stage1.elf: $(PDRT_OUT)/checked $(PDRT_OUT)/romheader.o $(wildcard $(A_DIR)/files/list.ld)
