/* A thread that reports any other's crash, and the main thread's hang. */
#include "probe.h"

/* In the console's time, not the host's. Booting and loading a stage are one wait. */
#define FIRST_FRAME_SECONDS 30
#define FRAME_SECONDS       5

enum event { EVENT_SECOND = 1, EVENT_CRASH };

OSThread *__osGetCurrFaultedThread(void);

static OSThread thread;
static u64 stack[256];
static OSMesgQueue queue;
static OSMesg messages[4];
static OSTimer timer;
static volatile s32 seconds_left;

static void report(OSThread *victim, bool hung)
{
	struct probe_fault fault = {
		.hung = hung,
		.thread = victim->id,
		.cause = victim->context.cause,
		.bad_address = victim->context.badvaddr,
		.pc = victim->context.pc,
		.ra = victim->context.ra,
		.sp = victim->context.sp,
		.query_ra = pdrt_timers_query_ra(),
	};

	pdrt_driver_fault(&fault);
}

static void watch(void *unused)
{
	OSMesg event;

	for (;;) {
		osSetTimer(&timer, OS_CPU_COUNTER, 0, &queue, (OSMesg)EVENT_SECOND);
		osRecvMesg(&queue, &event, OS_MESG_BLOCK);

		if (event == (OSMesg)EVENT_CRASH) {
			report(__osGetCurrFaultedThread(), false);
		} else if (--seconds_left < 0) {
			report(&g_MainThread, true);
		}
	}
}

void pdrt_watchdog_start(void)
{
	seconds_left = FIRST_FRAME_SECONDS;
	osCreateMesgQueue(&queue, messages, ARRAYCOUNT(messages));
	osSetEventMesg(OS_EVENT_FAULT, &queue, (OSMesg)EVENT_CRASH);
	osCreateThread(&thread, THREAD_FAULT, watch, NULL, &stack[ARRAYCOUNT(stack) - 2], OS_PRIORITY_APPMAX);
	osStartThread(&thread);
}

void pdrt_watchdog_feed(void)
{
	seconds_left = FRAME_SECONDS;
}
