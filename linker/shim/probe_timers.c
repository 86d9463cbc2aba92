/*
 * The timers. They wrap the same functions in every build, and they don't ask
 * the runtime for anything. What a script's timers touch is two cache lines.
 */
#include "probe.h"

/* Status register: interrupts from the RCP, which start the scheduler's and the PI's threads. */
#define RCP_INTERRUPTS 0x400

struct script_timers {
	/* The assembly below knows these four words by their offsets. */
	u32 timing_queries;
	u32 query_ra;
	u32 query_time;
	u32 script_time;

	u32 in_script;
	u32 interrupts;
	struct chrdata *last_background;
};

void pdrt_next_chrai_execute(void *entity, s32 proptype);
bool pdrt_next_debug_dangerous_props(void);
void pdrt_next_chra_tick(struct chrdata *chr);
void pdrt_next_bg_load_room(s32 room);
u32 pdrt_next_bg_inflate(u8 *source, u8 *target, u32 length);
void pdrt_next_bgun_tick_master_load(void);
void pdrt_next_dma_wait(void);

struct script_timers pdrt_script_timers __attribute__((aligned(16)));

static struct probe_frame totals;
static u32 tick_start, task_start;
/* Whether a room or a gun is being loaded, and whether that has had to wait. */
static bool loading;
static bool waited;

static inline u32 read_status(void)
{
	u32 status;

	__asm__ volatile("mfc0 %0, $12" : "=r"(status));
	return status;
}

static inline void write_status(u32 status)
{
	__asm__ volatile("mtc0 %0, $12; nop; nop" : : "r"(status) : "memory");
}

/* Other threads wait until the script ends or blocks. The watchdog's timer still gets through. */
static inline __attribute__((always_inline)) void enter_script(struct script_timers *timers)
{
	u32 status = read_status();

	write_status(status & ~RCP_INTERRUPTS);
	timers->interrupts = status & RCP_INTERRUPTS;
	timers->in_script = timers->timing_queries = true;
	timers->script_time -= probe_now();
}

static inline __attribute__((always_inline)) void leave_script(struct script_timers *timers)
{
	timers->script_time += probe_now();
	timers->in_script = timers->timing_queries = false;
	write_status(read_status() | timers->interrupts);
}

static __attribute__((noinline)) void time_script(void *entity, s32 proptype)
{
	enter_script(&pdrt_script_timers);
	pdrt_next_chrai_execute(entity, proptype);
	leave_script(&pdrt_script_timers);
}

void pdrt_probe_chrai_execute(void *entity, s32 proptype)
{
	if (pdrt_script_timers.in_script) {
		pdrt_next_chrai_execute(entity, proptype);
	} else {
		time_script(entity, proptype);
	}
}

/*
 * The background lists' loop lasts from this call, which comes just before it, to the end of the
 * last background chr's tick. Every build makes both, however many of the other ticks it skips.
 */
bool pdrt_probe_debug_dangerous_props(void)
{
	bool enabled = pdrt_next_debug_dangerous_props();

	if (pdrt_script_timers.last_background) {
		enter_script(&pdrt_script_timers);
	}

	return enabled;
}

static __attribute__((noinline)) void end_background(struct chrdata *chr)
{
	pdrt_next_chra_tick(chr);
	leave_script(&pdrt_script_timers);
}

void pdrt_probe_chra_tick(struct chrdata *chr)
{
	if (chr == pdrt_script_timers.last_background) {
		end_background(chr);
	} else {
		pdrt_next_chra_tick(chr);
	}
}

/*
 * Calls the function in t9, and adds its time to query_time if a script called
 * it. It makes no stack frame, so it passes on any arguments. It turns itself
 * off meanwhile, so one saved return address is enough.
 */
__asm__(
	".pushsection .text\n"
	".set push\n"
	".set noreorder\n"
	".type pdrt_time_query, @function\n"
	".globl pdrt_time_query\n"
	"pdrt_time_query:\n"
	"	lui $8, %hi(pdrt_script_timers)\n"
	"	lw $9, %lo(pdrt_script_timers)($8)\n"
	"	bnez $9, 1f\n"
	"	addiu $8, %lo(pdrt_script_timers)\n"
	"	jr $25\n"
	"	nop\n"
	"1:	sw $0, 0($8)\n"
	"	sw $31, 4($8)\n"
	"	mfc0 $10, $9\n"
	"	lw $9, 8($8)\n"
	"	subu $9, $10\n"
	"	jalr $25\n"
	"	sw $9, 8($8)\n"
	"	la $8, pdrt_script_timers\n"
	"	lw $9, 8($8)\n"
	"	mfc0 $10, $9\n"
	"	lw $31, 4($8)\n"
	"	addu $9, $10\n"
	"	sw $9, 8($8)\n"
	"	jr $31\n"
	"	sw $8, 0($8)\n"
	".size pdrt_time_query, . - pdrt_time_query\n"
	".set pop\n"
	".popsection\n");

#define QUERY(name) __asm__( \
	".pushsection .text\n" \
	".set push\n" \
	".set noreorder\n" \
	".globl pdrt_probe_" #name "\n" \
	"pdrt_probe_" #name ":\n" \
	"	lui $25, %hi(pdrt_next_" #name ")\n" \
	"	j pdrt_time_query\n" \
	"	addiu $25, %lo(pdrt_next_" #name ")\n" \
	".set pop\n" \
	".popsection\n")

/* What a script's own time leaves out. Each must be a hook in probe.toml too, or the link fails. */
QUERY(cd_find_ladder);
QUERY(cd_find_ground_at_cyl_ctfril);
QUERY(cd_find_ground_at_cyl_ct);
QUERY(cd_find_ground_at_pos_ct);
QUERY(cd_find_room_at_pos);
QUERY(cd_find_room_at_pos_ycf);
QUERY(cd_find_ceiling_room_at_pos_ycf);
QUERY(cd_find_room_at_pos_ycnp);
QUERY(cd_find_ceiling_room_at_pos_ycfn);
QUERY(cd_test_volume_simple);
QUERY(cd_test_volume_closestedge);
QUERY(cd_test_volume_fromdir);
QUERY(cd_test_cylmove_oobok);
QUERY(cd_test_cylmove_oobfail);
QUERY(cd_test_cylmove_oobok_findclosest);
QUERY(cd_test_cylmove_oobok_getfinalroom);
QUERY(cd_test_cylmove_oobfail_findclosest);
QUERY(cd_test_cylmove_oobfail_findclosest_finddist);
QUERY(cd_test_cylmove_oobok_findclosest_getfinalroom);
QUERY(cd_test_cylmove_oobok_findclosest_getfinalroom_finddist);
QUERY(cd_test_los_oobok);
QUERY(cd_test_los_oobok_autoflags);
QUERY(cd_test_los_oobfail);
QUERY(cd_test_los_oobtail_autoflags);
QUERY(cd_test_los_oobfail_getfinalroom);
QUERY(cd_test_los_oobok_findclosest);
QUERY(cd_test_los_oobok_findclosest_autoflags);
QUERY(cd_test_los_oobok_getfinalroom);
QUERY(cd_test_los_oobok_getfinalroom_autoflags);
QUERY(cd_test_line_intersects_prop);
QUERY(cd_test_blockvolume);
QUERY(cd_test_blockmove);
QUERY(cd_is_nearly_in_sight);
QUERY(waypoint_find_closest_to_pos);
QUERY(nav_find_route);
QUERY(nav_choose_retreat_point);
QUERY(portal_find_rooms);

u32 pdrt_timers_query_ra(void)
{
	return pdrt_script_timers.query_ra;
}

static u32 begin_load(void)
{
	loading = true;
	waited = false;
	return probe_now();
}

static void end_load(struct probe_loads *loads, u32 start)
{
	if (waited) {
		loads->count++;
		loads->time += probe_now() - start;
	}

	loading = false;
}

void pdrt_probe_bg_load_room(s32 room)
{
	bool is_new = room > 0 && room < g_Vars.roomcount && !g_Rooms[room].loaded240;
	u32 start = begin_load();

	pdrt_next_bg_load_room(room);
	end_load(&totals.rooms, start);

	if (pdrt_run_params.wide_state && is_new && g_Rooms[room].loaded240) {
		pdrt_caches_digest_room(room);
	}
}

void pdrt_probe_bgun_tick_master_load(void)
{
	u32 start = begin_load();

	pdrt_next_bgun_tick_master_load();
	end_load(&totals.guns, start);
}

u32 pdrt_probe_bg_inflate(u8 *source, u8 *target, u32 length)
{
	waited = true;
	/* Outside a load that the game asked for, this is its loader finishing a room for a cache. */
	totals.after_task.count += !loading;
	return pdrt_next_bg_inflate(source, target, length);
}

void pdrt_probe_dma_wait(void)
{
	u32 start = probe_now();

	pdrt_next_dma_wait();
	waited = true;

	if (!loading) {
		totals.other.count++;
		totals.other.time += probe_now() - start;
	}
}

void pdrt_timers_begin_frame(void)
{
	struct script_timers *timers = &pdrt_script_timers;

	bzero(&totals, sizeof(totals));
	timers->script_time = timers->query_time = 0;
	timers->last_background = g_NumBgChrs > 0 ? &g_BgChrs[g_NumBgChrs - 1] : NULL;
	tick_start = probe_now();
}

void pdrt_timers_start_task(void)
{
	task_start = probe_now();
}

void pdrt_timers_end_frame(struct probe_frame *frame)
{
	u32 now = probe_now();

	totals.tick_time = now - tick_start;
	totals.after_task.time = now - task_start;
	totals.script_time = pdrt_script_timers.script_time;
	totals.query_time = pdrt_script_timers.query_time;
	*frame = totals;
}
