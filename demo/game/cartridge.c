/*
 * The stage's file, and as much of libultra's PI manager as the runtime's reader calls.
 */
#include "bss.h"

struct stagetableentry g_Stages[1];
s32 g_StageIndex;

/* The stage's file is file 0, so file 1 is where it ends. */
u32 file_get_rom_address(s32 file)
{
	return host_stage_rom_offset() + (file ? host_room_offset(host_room_count()) : 0);
}

void bg_load_file(void *to, u32 offset, u32 length)
{
	host_read(file_get_rom_address(0) + offset, to, length);
}

u32 bg_inflate(u8 *from, u8 *to, u32 length)
{
	return host_inflate(from, length, to);
}

/* With one thread, a transfer is made when its message is asked for. A queue holds the request. */
struct request {
	u32 rom, length;
	void *to;
};

void osCreateMesgQueue(struct request *queue, void *slots, s32 count)
{
	queue->length = 0;
}

s32 osPiStartDma(void *message, s32 priority, s32 direction, u32 rom, void *to, u32 length, struct request *queue)
{
	*queue = (struct request){ rom, length, to };
	return 0;
}

s32 osRecvMesg(struct request *queue, void *message, s32 block)
{
	if (!queue->length) {
		return -1;
	}
	host_read(queue->rom, queue->to, queue->length);
	queue->length = 0;
	return 0;
}
