"""The text of the headers and linker lines that hook the live modules into the game."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from modules import Module, each_name

PROBE = "probe"


def text(lines: Iterable[str]) -> str:
    return "".join(line + "\n" for line in lines)


def live(modules: list[Module]) -> list[Module]:
    return [module for module in modules if module.off is None]


def has_line(name: str, modules: list[Module]) -> str:
    return f"#define PDRT_HAS_{name.upper()} {int(any(module.name == name for module in live(modules)))}"


def build_header(modules: list[Module], all_names: list[str], config: str) -> str:
    """pdrt_build.h, which tells the shims what is switched on."""
    lines = ["#pragma once", f'#include "{config}"', *(has_line(name, modules) for name in all_names)]
    for module in modules:
        prefix, numbered = f"PDRT_{module.name.upper()}", ""
        for path in module.paths:
            is_on = not (path.off or module.off)
            if path.id is None:
                lines.append(f"#define {prefix}_HAS_{path.name.upper()} {int(is_on)}")
            elif is_on:
                numbered += f" X({path.name}, {path.id:#x})"
        lines.append(f"#define {prefix}_PATHS(X){numbered}")
    return text(lines)


def forced_header(modules: list[Module], file: str) -> str:
    """What the compiler reads ahead of one of the game's files.

    A weak function is never inlined, and its callers assume nothing about the registers that it
    leaves alone, so the linker can redirect every call, those from the same file included.
    """
    lines = [has_line(module.name, modules) for module in modules if file in module.passages]
    for name in sorted({name for module in live(modules) for name in module.hooks.get(file, [])}):
        alias = f".globl pdrt_game_{name}; .set pdrt_game_{name}, {name}"
        if PurePosixPath(file).suffix == ".s":
            lines += [f".weak {name}", alias]
        else:
            lines += [f"#pragma weak {name}", f'__asm__("{alias}");']
    return text(lines)


def link_header(modules: list[Module], all_names: list[str], objects: Mapping[str, list[str]]) -> str:
    """link.h, which the game's linker script includes: our objects, the hooks, and a record for `pdrt doctor`."""
    lines = [has_line(name, modules) for name in all_names]
    for segment in ("lib", "game"):
        inputs = []
        for module in (module for module in live(modules) if module.segment == segment):
            inputs.append(f"pdrt_{module.name}_##kind##_start = .;")
            inputs.extend(f"{file} (.kind .kind.*);" for file in objects[module.name])
            inputs.append(f"pdrt_{module.name}_##kind##_end = .;")
        lines.append(" \\\n\t".join([f"#define PDRT_{segment.upper()}FILES(kind)", *inputs]))

    runtime = {name for module in live(modules) if module.name != PROBE for _, name in each_name(module.hooks)}
    probed = {name for module in live(modules) if module.name == PROBE for _, name in each_name(module.hooks)}
    for name in sorted(runtime | probed):
        if name in probed:
            lines.append(f"{name} = pdrt_probe_{name};")
            lines.append(f"pdrt_next_{name} = pdrt_{'' if name in runtime else 'game_'}{name};")
        else:
            lines.append(f"{name} = pdrt_{name};")

    for module in modules:
        lines.append(f"pdrt_module__{module.name} = {int(module.off is None)};")
        lines.extend(f"pdrt_path__{module.name}__{path.name} = {int(path.off is None)};" for path in module.paths)
    return text(lines)


def rom_header(original: bytes, is_probe: bool) -> str:
    """Assembly for the game's ROM header with the save type declared.

    Flash carts and emulators look the save type up by the ROM's hash, and know no modified ROM.
    "ED" in place of the game's ID makes them read it from the last byte instead.
    """
    header = bytearray(original[:0x40])
    if header[0x3C:0x3E] != b"ED":
        header[0x3C:0x3E] = b"ED"
        header[0x3F] = 0x20  # 16-kbit EEPROM
    if is_probe:
        header[0x20:0x34] = b"PDRT PROBE".ljust(20)
        header[0x3F] = 0x00  # no save memory, so that a test run can't touch a real save
    return text([".data", ".byte " + ", ".join(f"{byte:#04x}" for byte in header)])
