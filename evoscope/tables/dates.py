"""What dates and times look like. They are only recognised, so day and month may be in any order."""

_MONTH = "(?i:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*[.]?"
_WEEKDAY = "(?:[A-Z][a-z]{2,8},? )?"
_DAY = "[0-3]?[0-9]"
_YEAR = "(?:1[6-9]|2[01])[0-9]{2}"
_ANY_YEAR = f"(?:{_YEAR}|[0-9]{{2}})"
_TIME = "[0-2]?[0-9]:[0-5][0-9](?::[0-6][0-9](?:[.,][0-9]+)?)?(?: ?[AaPp][Mm])?(?: ?Z| UTC| GMT| ?[-+][0-9:]{2,5})?"
_DAYS = "|".join(
    [
        f"{_YEAR}[-/.]{_DAY}[-/.]{_DAY}",
        f"{_YEAR}[-/][01][0-9]",
        f"{_YEAR}年{_DAY}月{_DAY}日",
        f"{_DAY}/{_DAY}/{_ANY_YEAR}",
        f"{_DAY}-{_DAY}-{_ANY_YEAR}",
        f"{_DAY}[.] ?{_DAY}[.] ?{_ANY_YEAR}",
        f"{_WEEKDAY}(?:{_DAY}[.]?[- /]?)?{_MONTH}[- /,]*{_ANY_YEAR}",
        f"{_WEEKDAY}{_MONTH} {_DAY}(?:st|nd|rd|th)?,? {_YEAR}",
    ]
)

DATE = f"(?:{_DAYS})(?:(?:T|,? ){_TIME})?|{_TIME}"
#: A date that would pass for a number, such as 20240131.
COMPACT_DATE = "(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])"
