#define ALERT 10

struct guard {
	int health;
	short mood;
};

int heap_take(int bytes);
int dice_roll(void);
