"""Brings each Qt translation file up to date with the strings in the program and the lessons, and compiles it."""

import ast
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from gmm_studio.gui.preferences import CONTEXT, LANGUAGES
from gmm_studio.study.teaching.lessons import lessons

ROOT = Path(__file__).resolve().parent.parent
MARKERS = {"tr", "mark", "Message", "UserError", "AmbiguousFile", "FixableError"}


def _marked(path: Path) -> Iterator[str]:
    calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call) and node.args]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if isinstance(call.func, ast.Name) and call.func.id in MARKERS and isinstance(call.args[0], ast.Constant):
            yield str(call.args[0].value)


def source_strings() -> list[str]:
    """Qt's own lupdate would not see the engine's messages, which cannot use Qt, or the lessons."""
    files = [path for path in sorted((ROOT / "gmm_studio").rglob("*.py")) if path.parent.name != "cli"]
    found = [text for path in files for text in _marked(path)]
    for lesson in lessons():
        found += [lesson.title, *(text for step in lesson.steps for text in (step.text, step.task))]
        found += [
            option
            for step in lesson.steps
            if step.guess
            for option in (step.guess.question, *step.guess.options)
            if option
        ]
    return list(dict.fromkeys(found))


def translated(path: Path) -> dict[str, str]:
    messages = ElementTree.parse(path).iter("message") if path.exists() else []
    return {one.findtext("source", ""): one.findtext("translation", "") for one in messages}


def write(path: Path, known: dict[str, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language=path.stem)
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = CONTEXT
    for text in source_strings():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        ElementTree.SubElement(
            message, "translation", {} if known.get(text) else {"type": "unfinished"}
        ).text = known.get(text)
    ElementTree.indent(root, " ")
    ElementTree.ElementTree(root).write(path, "utf-8", xml_declaration=True)
    subprocess.run([Path(sys.executable).with_name("pyside6-lrelease"), path], check=True)


if __name__ == "__main__":
    for language in list(LANGUAGES)[1:]:
        file = ROOT / "resources" / "translations" / f"{language}.ts"
        write(file, translated(file))
