"""Hooks the runtime into the sample game, with the manifests and the generator of a user's build.

A manifest names the real game's files, so each hook moves to the sample's file that defines it. A fast
path is on if the sample has its handler. No hashes are compared: comparing two runs is the check here.
"""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

import generate
from check import write_if_changed
from csource import Tree
from modules import RECORDED_DEFINES, Module, each_name


def fit(module: Module, game: Path) -> None:
    tree = Tree(game, RECORDED_DEFINES)
    files = sorted(path.name for path in game.glob("*.c"))

    def definer(name: str) -> str | None:
        return next((file for file in files if tree.why_not_hookable(file, name) is None), None)

    hooks: dict[str, list[str]] = {}
    for _, name in each_name(module.hooks):
        file = definer(name)
        if file is None:
            sys.exit(f"module {module.name} hooks {name}, which no file in {game} defines")
        hooks.setdefault(file, []).append(name)
    module.hooks = hooks
    for path in module.paths:
        path.off = None if path.id is None or definer(path.name) else "the sample game has no such command"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", type=Path, help="the folder of C files")
    parser.add_argument("out", type=Path, help="holds modules.json, and gets the headers")
    args = parser.parse_args()

    chosen = json.loads((args.out / "modules.json").read_text(encoding="utf-8"))
    modules = [Module.parse(name, manifest) for name, manifest in chosen["modules"].items()]
    for module in modules:
        fit(module, args.game)

    names = chosen["all_names"]
    write_if_changed(args.out / "pdrt_build.h", generate.build_header(modules, names, "config.h"))
    # The objects go on the linker's command line, so the lists of them stay empty.
    write_if_changed(args.out / "link.h", generate.link_header(modules, names, {each.name: [] for each in modules}))
    for source in args.game.glob("*.c"):
        write_if_changed(args.out / "hooks" / f"{source.stem}.h", generate.forced_header(modules, source.name))


if __name__ == "__main__":
    main()
