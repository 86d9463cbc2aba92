"""Fits the runtime to the game's source as it is now. The game's build runs this every time.

`build` switches off whatever stands for code that has changed, compiles the shims of the rest and
writes the hooks. `header` declares the save type. `record` is for the runtime's developers.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import generate
from csource import Tree
from modules import (
    RECORDED_DEFINES,
    Module,
    announcements,
    switch_off_dependents,
    switch_off_unneeded,
)

FOLDER = Path("pdrt")
CONFIG = FOLDER / "config.h"


def write_if_changed(path: Path, text: str) -> None:
    """Leaves an up-to-date file alone, so that make rebuilds nothing for it."""
    data = os.fsencode(text)
    if not path.is_file() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest() + "\n"


def input_files() -> list[Path]:
    """Every file that the outcome may depend on."""
    folders = [Path("include"), Path("ld"), FOLDER, *(path for path in Path("src").iterdir() if path.name != "assets")]
    return sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())


def command_line_macros(compiler: list[str]) -> dict[str, str]:
    pairs = (flag[2:].partition("=") for flag in compiler if flag.startswith("-D"))
    return {name: value or "1" for name, _, value in pairs}


def apply_config(modules: list[Module], compiler: list[str]) -> None:
    """Asks the preprocessor for the switches, so that the header means here what it means to the shims."""
    switched = [module for module in modules if module.switch]
    questions = "".join(f"#if {module.switch}\npdrt_on_{module.name}\n#endif\n" for module in switched)
    command = [*compiler, "-E", "-P", "-include", str(CONFIG), "-x", "c", "-"]
    answers = subprocess.run(command, input=questions, stdout=subprocess.PIPE, text=True, check=True).stdout.split()
    for module in switched:
        if f"pdrt_on_{module.name}" not in answers:
            module.off = f"{module.switch} is not 1 in {CONFIG}"


def shim_object(out: Path, shim: str) -> Path:
    return out / "shim" / f"{shim}.o"


def compile_shims(module: Module, compiler: list[str], out: Path) -> None:
    """Switches the module off if the game's headers no longer have what it needs."""
    log = out / f"{module.name}.log"
    (out / "shim").mkdir(exist_ok=True)
    for shim in module.shims:
        language = "c" if shim.endswith(".c") else "assembler-with-cpp"
        command = [*compiler, "-I", str(out), "-I", str(FOLDER / "shim"), "-x", language]
        command += ["-c", str(FOLDER / "shim" / shim), "-o", str(shim_object(out, shim))]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if result.returncode < 0:
            result.check_returncode()
        if result.returncode != 0:
            write_if_changed(log, result.stderr)
            error = re.search(r"error: (?:static assertion failed: )?(.*)", result.stderr, re.IGNORECASE)
            module.off = f"{error[1] if error else shim + ' does not compile'} (see {log})"
            return
    log.unlink(missing_ok=True)


def fit(out: Path, compiler: list[str], sources: list[str]) -> None:
    installed = json.loads((FOLDER / "modules.json").read_text(encoding="utf-8"))
    modules = [Module.parse(manifest["name"], manifest) for manifest in installed["modules"]]
    tree = Tree(Path(), command_line_macros(compiler))
    apply_config(modules, compiler)
    for module in generate.live(modules):
        module.check(tree)

    # A shim is compiled knowing which modules are live, so one that fails sends the others round again.
    while True:
        switch_off_dependents(modules)
        switch_off_unneeded(modules)
        config = Path(os.path.relpath(CONFIG, out)).as_posix()
        write_if_changed(out / "pdrt_build.h", generate.build_header(modules, installed["all_names"], config))
        tried = generate.live(modules)
        for module in tried:
            compile_shims(module, compiler, out)
        if tried == generate.live(modules):
            break

    # Where a C and an assembly file share a name they share an object, and the game's build takes the C.
    for header, source in {Path(source).with_suffix(".h"): source for source in sorted(sources, reverse=True)}.items():
        write_if_changed(out / "hooks" / header, generate.forced_header(modules, source))
    objects = {
        module.name: [f"{FOLDER}/objects/{module.name}.o", *(str(shim_object(out, shim)) for shim in module.shims)]
        for module in modules
    }
    write_if_changed(out / "link.h", generate.link_header(modules, installed["all_names"], objects))
    write_if_changed(out / "off.txt", generate.text(announcements(modules)))


def build(args: argparse.Namespace) -> None:
    out: Path = args.out
    files = input_files()
    state = digest([sys.argv, *((str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files)])
    stamp = out / "checked"
    if not stamp.is_file() or stamp.read_text() != state:
        stamp.unlink(missing_ok=True)
        headers = (path for path in files if path.suffix in (".h", ".inc") and FOLDER not in path.parents)
        write_if_changed(out / "headers", digest(path.read_bytes() for path in headers))
        write_if_changed(out / "flags", digest(args.compiler))
        fit(out, args.compiler, args.sources)
        stamp.write_text(state)
    for line in (out / "off.txt").read_text(errors="replace").splitlines():
        print(f"pdrt: {line}")


def header(args: argparse.Namespace) -> None:
    is_probe = "#define PDRT_HAS_PROBE 1" in (args.out / "link.h").read_text()
    original = (args.out / "romheader.bin").read_bytes()
    if len(original) != 0x40:
        raise ValueError(f"the ROM header is {len(original)} bytes long, not 64")
    (args.out / "romheader.s").write_text(generate.rom_header(original, is_probe))


def record(args: argparse.Namespace) -> None:
    # Only this command needs Python 3.11; a user's build does with 3.8.
    import tomllib

    tree = Tree(args.game, RECORDED_DEFINES)
    for manifest in args.manifests:
        hashes = Module.parse(manifest.stem, tomllib.loads(manifest.read_text(encoding="utf-8"))).record(tree)
        manifest.with_suffix(".sha").write_text(generate.text(f"{hashes[item]} {item}" for item in sorted(hashes)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("build", help="check the tree in the current folder and write the hooks")
    command.add_argument("out", type=Path)
    command.add_argument("--sources", nargs="*", default=[], help="the files that get a forced header")
    command.add_argument("--link-options", help="only compared with the last run's")
    command.add_argument("--compiler", nargs=argparse.REMAINDER, required=True, help="with the game's flags")
    command.set_defaults(run=build)

    command = commands.add_parser("header", help="turn OUT/romheader.bin into OUT/romheader.s")
    command.add_argument("out", type=Path)
    command.set_defaults(run=header)

    command = commands.add_parser("record", help="write NAME.sha beside each NAME.toml, from an unmodified game")
    command.add_argument("game", type=Path)
    command.add_argument("manifests", type=Path, nargs="+")
    command.set_defaults(run=record)

    args = parser.parse_args()
    try:
        args.run(args)
    except subprocess.CalledProcessError as error:
        print(f"pdrt: {error.cmd[0]} failed with status {error.returncode}", file=sys.stderr)
        return 2
    except (OSError, ValueError) as error:
        print(f"pdrt: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
