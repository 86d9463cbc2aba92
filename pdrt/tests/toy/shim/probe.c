int pdrt_next_guard_think(void *guard);
int pdrt_next_guard_tick(void *guard);

int pdrt_probe_guard_think(void *guard)
{
	return pdrt_next_guard_think(guard) + 1;
}

int pdrt_probe_guard_tick(void *guard)
{
	return pdrt_next_guard_tick(guard) + 1;
}
