"""The installed modules, and which of them and of their fast paths are right for a given tree."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from csource import Tree, read_text, tokenize, without_comments

# The hashes are recorded for an ntsc-final build with the Makefile's other options as shipped.
RECORDED_DEFINES = {"VERSION": "2", "MATCHING": "0", "PAL": "0", "PIRACYCHECKS": "0", "AVOID_UB": "1"}


def each_name(by_file: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    return ((file, name) for file, names in by_file.items() for name in names)


@dataclass
class FastPath:
    """A part of a module that can be switched off by itself."""

    name: str
    id: int | None = None
    stands_for: dict[str, list[str]] = field(default_factory=dict)
    # As `stands_for`, with every function that these can reach.
    with_callees: dict[str, list[str]] = field(default_factory=dict)
    # Globals that no new or changed code may mention.
    only_users_of: list[str] = field(default_factory=list)
    # Why it is switched off, if it is.
    off: str | None = None

    def wide_hashes(self, tree: Tree) -> Iterator[tuple[str, str, str]]:
        """For each item that covers many definitions: its key, its hash, and what a change means."""
        for file, name in each_name(self.with_callees):
            yield f"callees {file} {name}", tree.callees_hash(file, name), f"{name}, or a function it calls, has changed"
        for name in self.only_users_of:
            yield f"users {name}", tree.users_hash(name), f"code that uses {name} is new or has changed"


@dataclass
class Module:
    """One manifest, as `pdrt install` hands it over in modules.json."""

    name: str
    switch: str | None = None
    segment: str = "lib"
    needs: list[str] = field(default_factory=list)
    shims: list[str] = field(default_factory=list)
    hooks: dict[str, list[str]] = field(default_factory=dict)
    stands_for: dict[str, list[str]] = field(default_factory=dict)
    paths: list[FastPath] = field(default_factory=list)
    # What the module's edits look like in each edited file.
    passages: dict[str, list[str]] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)
    # Why it is switched off, if it is.
    off: str | None = None

    @staticmethod
    def parse(name: str, manifest: Mapping[str, Any]) -> Module:
        known = {key: value for key, value in manifest.items() if key not in ("name", "paths", "edits")}
        return Module(name, paths=[FastPath(**path) for path in manifest.get("paths", [])], **known)

    def record(self, tree: Tree) -> dict[str, str]:
        """The hashes of everything that the module relies on."""
        hashes = {}
        for file, name in each_name(self.hooks):
            problem = tree.why_not_hookable(file, name)
            if problem:
                raise ValueError(problem)
            hashes[f"signature {file} {name}"] = str(tree.signature_hash(file, name))
        for by_file in (self.stands_for, *(path.stands_for for path in self.paths)):
            for file, name in each_name(by_file):
                digest = tree.definition_hash(file, name)
                if digest is None:
                    raise ValueError(f"{name} is not in {file}")
                hashes[f"definition {file} {name}"] = digest
        for path in self.paths:
            hashes.update((key, digest) for key, digest, _ in path.wide_hashes(tree))
        return hashes

    def check(self, tree: Tree) -> None:
        """Switches off the module, or those of its paths, whose part of the game has changed."""
        self.off = next(self._changes(tree), None)
        for path in self.paths:
            wide = (change for key, digest, change in path.wide_hashes(tree) if digest != self.hashes.get(key))
            path.off = next(self._changed_definitions(tree, path.stands_for), None) or next(wide, None)

    def _changes(self, tree: Tree) -> Iterator[str]:
        for file, name in each_name(self.hooks):
            problem = tree.why_not_hookable(file, name)
            if problem:
                yield problem
        yield from self._changed_definitions(tree, self.stands_for)
        for file, name in each_name(self.hooks):
            if tree.signature_hash(file, name) != self.hashes.get(f"signature {file} {name}"):
                yield f"{name} in {file} has another signature, or a second definition"
        for file, passage in each_name(self.passages):
            path = tree.root / file
            if not path.is_file() or squeezed(passage) not in squeezed(read_text(path)):
                yield f"the lines that it edits in {file} have changed"

    def _changed_definitions(self, tree: Tree, by_file: Mapping[str, list[str]]) -> Iterator[str]:
        for file, name in each_name(by_file):
            digest = tree.definition_hash(file, name)
            if digest is None:
                yield f"{name} is no longer in {file}"
            elif digest != self.hashes.get(f"definition {file} {name}"):
                yield f"{name} in {file} has changed, or a macro that it uses has"


def squeezed(text: str) -> str:
    return "".join(tokenize(without_comments(text)))


def switch_off_dependents(modules: list[Module]) -> None:
    """Switches off every module that needs one which is off."""
    for _ in modules:
        live = {module.name for module in modules if module.off is None}
        for module in modules:
            missing = [name for name in module.needs if name not in live]
            if missing and module.off is None:
                module.off = f"it needs {missing[0]}, which is off"


def switch_off_unneeded(modules: list[Module]) -> None:
    """Switches off a module that is only there for others, once they all are off."""
    for module in modules:
        users = [user for user in modules if module.name in user.needs]
        if users and all(user.off for user in users) and not (module.switch or module.off):
            module.off = "nothing that needs it is on"


def announcements(modules: list[Module]) -> Iterator[str]:
    for module in modules:
        if module.off:
            yield f"{module.name} is off: {module.off}"
        else:
            yield from (f"{module.name}'s fast path {path.name} is off: {path.off}" for path in module.paths if path.off)
