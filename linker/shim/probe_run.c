/* The course of a run: boot straight into a stage, then tick it at a fixed step until told to stop. */
#include "probe.h"
#include "game/lv.h"
#include "game/mplayer/mplayer.h"
#include "game/title.h"
#include "lib/boot.h"
#include "lib/memp.h"

#define NO_TIME_LIMIT       60
#define NO_SCORE_LIMIT      100
#define NO_TEAM_SCORE_LIMIT 400
#define NORMAL_SIM_PROFILE  2
#define MAX_OPCODES         512
#define ONBOARD_BYTES       (4 * 1024 * 1024)

extern s32 g_StageNum;
extern s32 g_MainChangeToStageNum;
extern u32 g_MainNumGfxTasks;
extern u64 g_RngSeed;
extern bool (*g_CommandPointers[])(void);
extern u32 pdrt_cache_limit;
extern u32 pdrt_fallbacks;

void frametime_apply(s32 ticks60, s32 ticks240, s32 count);
void pdrt_next_main_loop(void);
void pdrt_next_main_tick(void);
void pdrt_next_memp_set_heap(u8 *start, u32 length);
void pdrt_next_playermgr_reset(void);

struct probe_params pdrt_run_params;
struct probe_summary pdrt_run_summary;

static u32 load_start;
static bool (*handlers[MAX_OPCODES])(void);
static u32 opcodes_run[MAX_OPCODES / 32];

/* The first thing that the game's main thread does. The probe's watchdog replaces its crash screen. */
void pdrt_probe_fault_init(void)
{
	pdrt_driver_boot(&pdrt_run_params);
	pdrt_watchdog_start();
	g_SndDisabled = true;
#if PDRT_HAS_CORE
	pdrt_cache_limit = pdrt_run_params.cache_limit;
#endif
}

void pdrt_probe_memp_set_heap(u8 *start, u32 length)
{
	pdrt_next_memp_set_heap(start, length);
	pdrt_run_summary.heap_bytes = length + osGetMemSize() - ONBOARD_BYTES;
}

static void seed_game(void)
{
	/* The generator is stuck at zero and slow to leave small values. */
	g_RngSeed = (u64)(pdrt_run_params.seed * 0x9e3779b1) << 1 | 1;
}

static void choose_mission(const struct probe_params *params)
{
	s32 i;

	for (i = 0; i < NUM_SOLOSTAGES; i++) {
		if (g_SoloStages[i].stagenum == params->stage) {
			g_MissionConfig.stageindex = i;
		}
	}

	g_MissionConfig.stagenum = params->stage;
	g_MissionConfig.difficulty = params->difficulty;
	g_MissionConfig.iscoop = params->mode == PROBE_COOP;
	g_MissionConfig.isanti = params->mode == PROBE_COUNTEROP;
	g_Vars.numaibuddies = 0;
	g_Vars.bondplayernum = 0;
	g_Vars.coopplayernum = g_MissionConfig.iscoop ? 1 : -1;
	g_Vars.antiplayernum = g_MissionConfig.isanti ? 1 : -1;
}

static void choose_match(const struct probe_params *params)
{
	u32 i;

	g_MpSetup.stagenum = params->stage;
	g_MpSetup.chrslots = (1 << params->players) - 1;
	g_MpSetup.timelimit = NO_TIME_LIMIT;
	g_MpSetup.scorelimit = NO_SCORE_LIMIT;
	g_MpSetup.teamscorelimit = NO_TEAM_SCORE_LIMIT;

	for (i = 0; i < params->bots; i++) {
		mp_create_bot_from_profile(i, NORMAL_SIM_PROFILE);
	}

	g_Vars.coopplayernum = -1;
	g_Vars.antiplayernum = -1;
	/* Despite its name, this is how the menus ask for a match. */
	g_Vars.perfectbuddynum = 1;
}

/* Makes the choices that a player would have made in the menus. */
void pdrt_probe_main_loop(void)
{
	const struct probe_params *params = &pdrt_run_params;

	seed_game();

	if (params->mode == PROBE_COMBAT_SIMULATOR) {
		choose_match(params);
	} else {
		choose_mission(params);
	}

	set_num_players(params->players);
	lv_set_difficulty(params->difficulty);
	g_StageNum = params->stage;
	load_start = probe_now();
	pdrt_next_main_loop();
}

/* The first step of a stage's set-up after the game has seeded its generator from the clock. */
void pdrt_probe_playermgr_reset(void)
{
	seed_game();
	pdrt_next_playermgr_reset();
}

void pdrt_probe_frametime_calculate(void)
{
	frametime_apply(PROBE_TICKS60_PER_FRAME, 4 * PROBE_TICKS60_PER_FRAME, osGetCount());
}

/* Display lists are built but not drawn, so each is finished at once. */
void pdrt_probe_rdp_create_task(Gfx *start, Gfx *end, u32 flags, s32 message)
{
	g_MainNumGfxTasks--;
	pdrt_timers_start_task();
}

static bool count_command(void)
{
	const u8 *command = g_Vars.ailist + g_Vars.aioffset;
	u32 opcode = command[0] << 8 | command[1];

	pdrt_run_summary.commands++;
	opcodes_run[opcode / 32] |= 1 << opcode % 32;
	return handlers[opcode]();
}

static void count_commands(void)
{
	u32 i;

	for (i = 0; i < pdrt_run_params.opcode_slots && i < MAX_OPCODES; i++) {
		handlers[i] = g_CommandPointers[i];
		g_CommandPointers[i] = count_command;
	}
}

void pdrt_world_summarise(struct probe_summary *summary, u32 *opcodes)
{
	s32 i;

	*summary = pdrt_run_summary;
	summary->free_heap_bytes = memp_get_pool_free(MEMPOOL_STAGE, MEMBANK_ONBOARD)
		+ memp_get_pool_free(MEMPOOL_STAGE, MEMBANK_EXPANSION);
#if PDRT_HAS_CORE
	summary->fallbacks = pdrt_fallbacks;
#endif

	for (i = 0; i < PLAYERCOUNT(); i++) {
		summary->kills += g_Vars.playerstats[i].killcount;
	}

	bcopy(opcodes_run, opcodes, sizeof(opcodes_run));
}

static void play_frame(bool is_first)
{
	struct probe_frame frame;
	bool had_control = !is_first && pdrt_players_have_control();
	u32 fighting = is_first ? 0 : pdrt_players_steer();

	pdrt_sounds_tick();
	pdrt_timers_begin_frame();
	pdrt_next_main_tick();
	pdrt_timers_end_frame(&frame);

	if (is_first) {
		pdrt_run_summary.stage_load_time = probe_now() - load_start;
		pdrt_players_survey_stage();
	}

	frame.flags = fighting | (pdrt_caches_camera_has_cut() ? PROBE_CUT : 0);

	if (had_control && pdrt_players_have_control() && g_Vars.lvupdate240 > 0) {
		frame.flags |= PROBE_GAMEPLAY;
	}

	if (g_MainIsEndscreen || g_MainChangeToStageNum >= 0) {
		frame.flags |= PROBE_STAGE_OVER;
	}

	pdrt_state_read();
	pdrt_watchdog_feed();
	pdrt_driver_end_frame(&frame);
}

/* Never returns, so that no time is spent waiting for the vertical blank. */
void pdrt_probe_main_tick(void)
{
	pdrt_devices_attach_controllers();
	count_commands();
	play_frame(true);

	for (;;) {
		play_frame(false);
	}
}
