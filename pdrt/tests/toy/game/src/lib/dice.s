#define LEAF(name) .globl name; name:

LEAF(dice_roll)
	li $v0, 4
	jr $ra

LEAF(dice_roll_again)
	j dice_roll
