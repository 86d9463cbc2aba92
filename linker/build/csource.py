"""Reads C and assembly as tokens, far enough to tell whether a definition has changed.

Nothing is preprocessed. Every branch of a conditional counts, as does every definition of a macro
that the file can see, so a doubt always ends in "changed".
"""

from __future__ import annotations

import hashlib
import operator
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

MARK = "added by pdrt"
INCLUDE_DIRS = ("include", "include/PR", "src/include", "src/lib/ultra/audio")
CODE_DIRS = ("src/lib", "src/game", "src/inflate", "src/preamble")

BYTE_ORDER_MARK = re.compile("^\xef\xbb\xbf")
LITERAL = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
COMMENT = re.compile(LITERAL + r"|(/\*[\s\S]*?\*/|//[^\n]*)")
TOKEN = re.compile(LITERAL + r"|\.?\d(?:[eEpP][+-]|[\w.])*|\w+|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]=|\S")
DIRECTIVE = re.compile(r"\s*#\s*(if|ifdef|ifndef|elif|else|endif|define|undef|include|pragma|error)\b(.*)")
ASSEMBLY_COMMENT = re.compile(r"#(?!(?:if|ifdef|ifndef|elif|else|endif|define|undef|include)\b).*")
ASSEMBLY_LABEL = re.compile(r"^\s*(?:glabel\s+|(?:X?LEAF|EXPORT)\s*\(\s*)(\w+)", re.MULTILINE)
FUNCTION_HEAD = re.compile(r"\n\w[^\n;(){}=]*?(\w+)[ \t]*\([^;{}]*\)\s*\{")
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def read_text(path: Path) -> str:
    """The file's text with Unix line ends. Latin-1 keeps every byte, whatever the real encoding."""
    return BYTE_ORDER_MARK.sub("", path.read_text(encoding="latin-1"))


def without_comments(text: str) -> str:
    return COMMENT.sub(lambda match: " " if match[1] else match[0], text.replace("\\\n", ""))


def tokenize(text: str) -> list[str]:
    return TOKEN.findall(text)


def short_hash(lines: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(lines).encode()).hexdigest()[:16]


@dataclass
class Declaration:
    """A top-level declaration or definition, with the conditions that it stands under."""

    conditions: list[str]
    tokens: list[str] = field(default_factory=list)
    # What comes before the body or the initialiser.
    head: list[str] = field(default_factory=list)
    kind: str = "declaration"

    def names(self) -> Iterator[str]:
        """The names that this may be declaring: parameters and array sizes are left out."""
        opener, closer = ("[", "]") if self.kind == "table" else ("(", ")")
        depth = 0
        for token, following in zip(self.head, [*self.head[1:], ""]):
            depth += (token == opener) - (token == closer)
            if depth == 0 and token.isidentifier() and (self.kind == "table" or following == "("):
                yield token


class SourceFile:
    """One file's includes, macros and top-level declarations. Lines that pdrt added are left out."""

    def __init__(self, path: Path) -> None:
        self.includes: list[str] = []
        self.macros: dict[str, list[list[str]]] = {}
        self.declarations: dict[str, list[Declaration]] = {}
        self._all: list[Declaration] = []
        self._open: Declaration | None = None
        self._depth = 0
        # For each open conditional: its directives so far, and the brace depth where it began.
        self._conditionals: list[tuple[list[str], int]] = []

        text = without_comments("\n".join(line for line in read_text(path).split("\n") if MARK not in line))
        is_assembly = path.suffix == ".s"
        if is_assembly:
            text = ASSEMBLY_COMMENT.sub("", text)
        for line in text.split("\n"):
            directive = DIRECTIVE.match(line)
            if directive:
                self._directive(directive[1], directive[2])
            elif not is_assembly:
                for token in tokenize(line):
                    self._token(token)

        if is_assembly:
            # Assembly falls through from one label to the next, so each stands for the whole file.
            whole = Declaration([], tokenize(text), kind="function")
            self.declarations = {name: [whole] for name in ASSEMBLY_LABEL.findall(text)}
        for declaration in self._all:
            self._index(declaration)

    def _conditions(self) -> list[str]:
        return [token for directives, _ in self._conditionals for token in directives]

    def _directive(self, keyword: str, rest: str) -> None:
        tokens = ["#" + keyword, *tokenize(rest), "\n"]
        if keyword in ("if", "ifdef", "ifndef"):
            self._conditionals.append((list(tokens), self._depth))
        elif keyword in ("elif", "else") and self._conditionals:
            # Each branch may open or close the same brace.
            directives, self._depth = self._conditionals[-1]
            directives.extend(tokens)
            if self._depth > 0 and self._open is None:
                self._open = self._all[-1]
        elif keyword == "endif" and self._conditionals:
            self._conditionals.pop()
        elif keyword in ("define", "undef"):
            takes_arguments = ["()"] if re.match(r"\s*\w+\(", rest) else []
            self.macros.setdefault(tokens[1], []).append(self._conditions() + tokens + takes_arguments)
        elif keyword == "include":
            self.includes.append(rest.strip().strip('"<>'))
        if self._open is not None:
            self._open.tokens.extend(tokens)

    def _token(self, token: str) -> None:
        if self._open is None:
            self._open = Declaration(self._conditions())
            self._all.append(self._open)
        current = self._open
        current.tokens.append(token)
        if self._depth == 0 and current.kind == "declaration":
            if token == "=":
                current.kind = "table"
            elif token == "{" and current.head[-1:] == [")"]:
                current.kind = "function"
            else:
                current.head.append(token)
        if token == "{":
            self._depth += 1
        elif token == "}":
            self._depth = max(self._depth - 1, 0)
        if self._depth == 0 and (token == ";" or (token == "}" and current.kind == "function")):
            self._open = None

    def _index(self, declaration: Declaration) -> None:
        for name in set(declaration.names()):
            self.declarations.setdefault(name, []).append(declaration)
        if declaration.kind == "declaration" and "enum" in declaration.head[:2] and "{" in declaration.head:
            self._index_enumerators(declaration)

    def _index_enumerators(self, enum: Declaration) -> None:
        """Files each enumerator as a macro: the last explicit value, and how far it is from that."""
        body = enum.tokens[enum.tokens.index("{") + 1 :]
        base: list[str] = []
        distance = 0
        for entry in " ".join(body).rpartition("}")[0].split(","):
            directives, _, enumerator = entry.rpartition("\n")
            name, _, value = enumerator.partition("=")
            if value:
                base, distance = value.split(), 0
            base = base + directives.split()
            self.macros.setdefault(name.strip(), []).append([*enum.conditions, *base, str(distance)])
            distance += 1


class Tree:
    """A checkout of the game, as built with the given command-line macros."""

    def __init__(self, root: Path, defines: Mapping[str, str]) -> None:
        self.root = root
        self._version = int(defines["VERSION"])
        # The version counts only through the comparisons that it decides, and the ROM's size not at all.
        self._defines = {name: value for name, value in defines.items() if name not in ("VERSION", "ROM_SIZE")}
        self._files: dict[Path, SourceFile] = {}
        self._visible: dict[str, dict[str, list[list[str]]]] = {}
        self._definition_hashes: dict[tuple[str, str], str | None] = {}

    def why_not_hookable(self, file: str, name: str) -> str | None:
        if not any(found.kind == "function" for found in self._declarations(file, name)):
            return f"{name} is no longer in {file}"
        if any({"static", "inline"} & set(found.head) for found in self._declarations(file, name)):
            return f"{name} is static or inline in {file}"
        return None

    def signature_hash(self, file: str, name: str) -> str | None:
        """Covers what a wrapper relies on: the function's arguments and result."""
        heads = [found.head for found in self._declarations(file, name) if found.kind == "function"]
        return self._hash(file, name, heads) if heads else None

    def definition_hash(self, file: str, name: str) -> str | None:
        """Covers a function, table or macro. None if the file does not define it."""
        if (file, name) not in self._definition_hashes:
            found = self._declarations(file, name)
            parts = [each.conditions + each.tokens for each in found if each.kind != "declaration"]
            if not parts and (self.root / file).is_file() and name in self._macros(file):
                parts = [[name]]
            self._definition_hashes[file, name] = self._hash(file, name, parts) if parts else None
        return self._definition_hashes[file, name]

    def callees_hash(self, file: str, name: str) -> str:
        """Covers a function and every function that it names, directly or not."""
        reached = [(file, name)]
        for caller_file, caller in reached:
            for token in sorted({token for each in self._declarations(caller_file, caller) for token in each.tokens}):
                is_local = any(each.kind == "function" for each in self._declarations(caller_file, token))
                files = [caller_file] if is_local else sorted(self._definers.get(token, ()))
                reached.extend(callee for callee in ((each, token) for each in files) if callee not in reached)
        return short_hash(f"{callee} {self.definition_hash(*callee)}" for callee in sorted(reached))

    def users_hash(self, name: str) -> str:
        """Covers every function, initialised variable and macro that mentions a global."""
        lines = []
        for file in (file for file, text in self._texts.items() if name in text):
            source = self._parse(self.root / file)
            uses = [(key, each) for key, found in source.declarations.items() for each in found]
            users = {key for key, each in uses if each.kind != "declaration" and name in each.tokens}
            users |= {key for key, definitions in source.macros.items() if any(name in each for each in definitions)}
            lines += [f"{file} {user} {self.definition_hash(file, user)}" for user in users]
        return short_hash(sorted(lines))

    @cached_property
    def _texts(self) -> dict[str, str]:
        """The game's code and headers, without comments."""
        paths = (path for folder in (*CODE_DIRS, "src/include") for path in (self.root / folder).rglob("*.[chs]"))
        return {path.relative_to(self.root).as_posix(): without_comments(read_text(path)) for path in paths}

    @cached_property
    def _definers(self) -> dict[str, set[str]]:
        """The files that define each function which is not static."""
        definers: dict[str, set[str]] = {}
        for file, text in self._texts.items():
            pattern = ASSEMBLY_LABEL if file.endswith(".s") else FUNCTION_HEAD
            for match in pattern.finditer("\n" + text):
                if not (file.endswith(".h") or match[0].startswith("\nstatic")):
                    definers.setdefault(match[1], set()).add(file)
        return definers

    def _parse(self, path: Path) -> SourceFile:
        if path not in self._files:
            self._files[path] = SourceFile(path)
        return self._files[path]

    def _declarations(self, file: str, name: str) -> list[Declaration]:
        path = self.root / file
        return self._parse(path).declarations.get(name, []) if path.is_file() else []

    def _macros(self, file: str) -> dict[str, list[list[str]]]:
        """Every macro definition in the file and what it includes. Generated headers only number assets."""
        if file not in self._visible:
            macros = {name: [[value]] for name, value in self._defines.items()}
            pending = [(self.root / file).resolve()]
            seen = set(pending)
            while pending:
                path = pending.pop()
                source = self._parse(path)
                for name, definitions in source.macros.items():
                    macros.setdefault(name, []).extend(definitions)
                folders = [path.parent, *(self.root / folder for folder in INCLUDE_DIRS)]
                for include in source.includes:
                    header = next(((each / include).resolve() for each in folders if (each / include).is_file()), None)
                    if header is not None and header not in seen:
                        seen.add(header)
                        pending.append(header)
            self._visible[file] = macros
        return self._visible[file]

    def _rivals(self, file: str, name: str) -> list[str]:
        """Other files that define the function. The game links with `-z muldefs`, so one of them may win."""
        return sorted(self._definers.get(name, set()) - {file})

    def _decided(self, tokens: list[str], macros: Mapping[str, list[list[str]]]) -> Iterator[str]:
        """The tokens, with the outcome of each `VERSION >= VERSION_X` in front of it."""
        for index, token in enumerate(tokens):
            if token == "VERSION":
                comparison, other = [*tokens[index + 1 : index + 3], "", ""][:2]
                value = macros[other][0][-2] if other.startswith("VERSION_") and other in macros else ""
                if comparison in COMPARISONS and value.isdigit():
                    yield str(COMPARISONS[comparison](self._version, int(value)))
                else:
                    yield str(self._version)
            yield token

    def _hash(self, file: str, name: str, parts: Iterable[list[str]]) -> str:
        macros = self._macros(file)
        lines = [" ".join(self._decided(part, macros)) for part in parts]
        pending = {token for line in lines for token in line.split()}
        used: set[str] = set()
        while pending:
            macro = pending.pop()
            if macro in macros and macro not in used:
                used.add(macro)
                pending.update(token for definition in macros[macro] for token in definition)
        for macro in sorted(used):
            lines.extend(sorted(" ".join([macro, *self._decided(each, macros)]) for each in macros[macro]))
        lines.extend(self._rivals(file, name))
        return short_hash(lines)
