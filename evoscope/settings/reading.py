"""Overrides for each guess that the table reader makes."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from evoscope.errors import SettingsError, quoted
from evoscope.settings.section import Auto, Section, setting

Kind = Literal["number", "category", "identifier", "text", "date", "empty"]
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "spaces": " "}


class ColumnSettings(Section):
    kind: Kind | Auto = setting("auto", "Kind", "What the column holds.")
    use: bool | Auto = setting("auto", "Use", "Whether the network gets the column as an input.")
    missing: list[str] | Auto = setting(
        "auto", "Missing markers", "The words that stand for a missing value. A blank always does."
    )


class ReadingSettings(Section):
    separator: str = setting(
        "auto",
        "Separator",
        "What stands between cells: comma, semicolon, tab, pipe, spaces, or any one character.",
    )
    header: bool | Auto = setting("auto", "Header", "Whether the first row names the columns.")
    skip_rows: Annotated[int, Field(ge=0)] | Auto = setting(
        "auto", "Rows above the table", "How many rows, such as a title, come before the table."
    )
    encoding: str = setting(
        "auto",
        "Encoding",
        "UTF-8, UTF-16 and Windows-1252 are recognised. Name any other, such as cp932 or cp1251.",
    )
    sheet: str | None = setting(
        None,
        "Sheet",
        "A workbook's sheet, by name or by number. By default, the first with a table.",
    )
    decimal: Literal["auto", ".", ","] = setting(
        "auto", "Decimal mark", "The mark before a fraction. The other one then groups thousands."
    )
    columns: dict[str, ColumnSettings] = setting({}, "Columns", "Overrides, by column name.")

    @field_validator("separator")
    @classmethod
    def _name_the_separator(cls, given: str) -> str:
        names = {mark: name for name, mark in SEPARATORS.items()} | {
            r"\t": "tab",
            "space": "spaces",
        }
        given = names.get(given, given)
        one_character = len(given) == 1 and given.isascii() and given not in '"\r\n\0'
        if not (one_character or given == "auto" or given in SEPARATORS):
            choices = ", ".join(SEPARATORS)
            problem = (
                f"separator must be {choices} or one ASCII character; you set {quoted(given)}."
            )
            raise SettingsError({"separator": problem})
        return given

    @field_validator("sheet", mode="before")
    @classmethod
    def _accept_a_sheet_number(cls, given: object) -> object:
        return str(given) if isinstance(given, int) else given
