"""Users' text as string literals: the only form in which it enters exported source."""

import json

_JAVA_PIECE = 10_000  # characters, of up to six bytes each, within Java's 65,535 bytes a constant


def python_string(text: str) -> str:
    return '"' + text.encode("unicode_escape").decode().replace('"', '\\"') + '"'


def javascript_string(text: str) -> str:
    return json.dumps(text).replace("<", "\\u003c")  # no "</script>" in a file pasted into a page


def java_string(text: str) -> str:
    if len(text) <= _JAVA_PIECE:
        return json.dumps(text)
    pieces = (json.dumps(text[i : i + _JAVA_PIECE]) for i in range(0, len(text), _JAVA_PIECE))
    return f'String.join("", {", ".join(pieces)})'
