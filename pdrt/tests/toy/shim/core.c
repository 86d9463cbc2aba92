int pdrt_game_heap_take(int bytes);

int pdrt_heap_take(int bytes)
{
	return pdrt_game_heap_take(bytes) + 1;
}

int pdrt_dice_roll(void)
{
	return 6;
}
