"""Which edits count as a change, and which don't."""

from __future__ import annotations

import tempfile
import unittest
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from csource import Tree
from modules import RECORDED_DEFINES

DOOR = "src/game/door.c"
LIMITS = "src/include/limits.h"
DICE = "src/lib/dice.s"
FILES = {
    "src/include/all.h": '#include "limits.h"\n#include "all.h"\n',
    LIMITS: """
#define VERSION_ONE 1
#define VERSION_TWO 2
#define STEP 4
#define WIDEST (STEP * 8)
#define CLAMP(x) \\
    ((x) > WIDEST ? WIDEST : (x))
#define UNUSED 1
enum state { SHUT, AJAR, OPEN, BROKEN };
""",
    DOOR: """
#include "all.h"

int door_open(int by);
int (*g_Actions[])(int) = { door_open, 0 };

int door_lock(int key)
#if VERSION >= VERSION_TWO
{
    if (key) {
#else
{
    if (!key) {
#endif
        return 1;
    }
#ifdef DEBUG
    return 2;
}
#else
    return 3;
}
#endif

int door_open(int by)
{
    say("// } not a comment");
#if VERSION >= VERSION_ONE
    by = by - -1;
#endif
    return CLAMP(by) + OPEN;
}

void door_other(void) {}
""",
    DICE: "glabel dice_roll\n\tli $v0, 4 # fair\n\tjr $ra\n",
}


@contextmanager
def tree_of(files: Mapping[str, str], **defines: str) -> Iterator[Tree]:
    with tempfile.TemporaryDirectory() as folder:
        for each, text in files.items():
            path = Path(folder, each)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        yield Tree(Path(folder), {**RECORDED_DEFINES, **defines})


def tree_hash(files: Mapping[str, str], name: str, file: str = DOOR, **defines: str) -> str | None:
    with tree_of(files, **defines) as tree:
        return tree.definition_hash(file, name)


def edited(file: str, old: str, new: str) -> dict[str, str]:
    assert old in FILES[file], old
    return {**FILES, file: FILES[file].replace(old, new)}


class DefinitionHash(unittest.TestCase):
    def test_layout_and_unrelated_edits_do_not_count(self) -> None:
        original = tree_hash(FILES, "door_open")
        self.assertIsNotNone(original)
        for file, old, new in [
            (DOOR, "\n", "\r\n"),
            (LIMITS, "\n", "\r\n"),
            (DOOR, "\n#include", "\ufeff#include"),
            (DOOR, "return CLAMP(by)", "return /* café */ CLAMP (\n\tby ) // why\n"),
            (DOOR, "    say(", "    mark(); /* added by pdrt */\n    say("),
            (DOOR, "return 3", "return 4"),
            (DOOR, "void door_other(void) {}", "void door_other(void) { door_open(1); }"),
            (LIMITS, "UNUSED 1", "UNUSED 2"),
            (LIMITS, "BROKEN", "JAMMED, BROKEN"),
            (LIMITS, "(STEP * 8)", "( STEP*8 ) /* cm */"),
        ]:
            with self.subTest(new):
                self.assertEqual(tree_hash(edited(file, old, new), "door_open"), original)

    def test_whatever_may_change_the_meaning_counts(self) -> None:
        original = tree_hash(FILES, "door_open")
        head = "int door_open(int by)\n"
        for file, old, new in [
            (DOOR, "+ OPEN", "- OPEN"),
            (DOOR, "- -1", "--1"),
            (DOOR, "not a comment", "not a  comment"),
            (DOOR, head, "static " + head),
            (DOOR, head, "#if 0\n" + head),
            (DOOR, head, "#undef STEP\n#define STEP 5\n" + head),
            (DOOR, head, "#define say shout\n" + head),
            (DOOR, head, "#define door_open door_open_old\n" + head),
            (LIMITS, "STEP 4", "STEP 5"),
            (LIMITS, "CLAMP(x)", "CLAMP (x)"),
            (LIMITS, "#define STEP 4\n", "#ifdef MOD\n#define STEP 4\n#endif\n"),
            (LIMITS, "AJAR", "AJAR, WIDE"),
            (LIMITS, "SHUT", "SHUT = 7"),
        ]:
            with self.subTest(new):
                self.assertNotEqual(tree_hash(edited(file, old, new), "door_open"), original)

    def test_a_second_definition_counts_unless_it_is_static(self) -> None:
        original = tree_hash(FILES, "door_open")
        rival = "int door_open(int by)\n{\n\treturn 0;\n}\n"
        self.assertNotEqual(tree_hash({**FILES, "src/game/mod.c": rival}, "door_open"), original)
        self.assertEqual(tree_hash({**FILES, "src/game/mod.c": "static " + rival}, "door_open"), original)

    def test_a_prototype_is_not_a_definition(self) -> None:
        self.assertIsNone(tree_hash(edited(DOOR, "int door_open(int by)\n", "int renamed(int by)\n"), "door_open"))
        self.assertIsNone(tree_hash(FILES, "door_open", "src/game/gone.c"))

    def test_every_branch_of_a_function_counts(self) -> None:
        original = tree_hash(FILES, "door_lock")
        for old in ("(key) {", "!key", "return 1", "return 2", "return 3"):
            with self.subTest(old):
                self.assertNotEqual(tree_hash(edited(DOOR, old, old + " 0"), "door_lock"), original)

    def test_build_options_count_only_where_they_decide_something(self) -> None:
        for option in ({"DEBUG": "1"}, {"VERSION": "1"}):
            with self.subTest(option):
                self.assertEqual(tree_hash(FILES, "door_open", **option), tree_hash(FILES, "door_open"))
                self.assertNotEqual(tree_hash(FILES, "door_lock", **option), tree_hash(FILES, "door_lock"))

    def test_tables_macros_and_assembly(self) -> None:
        for name, file, old, new in [
            ("g_Actions", DOOR, "door_open, 0", "door_open, door_lock"),
            ("CLAMP", LIMITS, "STEP 4", "STEP 5"),
            ("dice_roll", DICE, "4", "5"),
        ]:
            with self.subTest(name):
                original = tree_hash(FILES, name, file)
                self.assertIsNotNone(original)
                self.assertNotEqual(tree_hash(edited(file, old, new), name, file), original)
        self.assertEqual(tree_hash(edited(DICE, "fair", "loaded"), "dice_roll", DICE), tree_hash(FILES, "dice_roll", DICE))


LIFT = "src/game/lift.c"
LIFT_TEXT = """
int g_Floor = 0;
static int lift_helper(void) { return door_open(g_Floor) + lift_ask(); }
int lift_ask(void)
{
    return lift_helper();
}
int lift_other(void) { return 7; }
"""


class WideHashes(unittest.TestCase):
    def hashes(self, files: Mapping[str, str]) -> tuple[str, str]:
        with tree_of({LIFT: LIFT_TEXT, **files}) as tree:
            return tree.callees_hash(LIFT, "lift_ask"), tree.users_hash("g_Floor")

    def test_which_edits_reach_callees_and_users(self) -> None:
        callees, users = self.hashes(FILES)
        for label, files, expected in [
            ("unrelated", {**FILES, LIFT: LIFT_TEXT.replace("7;", "8; /* g_Floor */")}, (False, False)),
            ("declaration", {**FILES, "src/include/lift.h": "extern int g_Floor;\n"}, (False, False)),
            ("callee of a callee", edited(DOOR, "+ OPEN", "- OPEN"), (True, False)),
            ("static callee", {**FILES, LIFT: LIFT_TEXT.replace(") + ", ") - ")}, (True, True)),
            ("new user", {**FILES, "src/game/mod.c": "void mod(void) { g_Floor++; }\n"}, (False, True)),
            ("new alias", {**FILES, "src/game/mod.c": "int *g_Alias = &g_Floor;\n"}, (False, True)),
            ("new macro", {**FILES, "src/include/mod.h": "#define FLOOR g_Floor\n"}, (False, True)),
        ]:
            with self.subTest(label):
                new_callees, new_users = self.hashes(files)
                self.assertEqual((new_callees != callees, new_users != users), expected)
