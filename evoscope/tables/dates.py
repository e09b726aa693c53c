"""What dates and times look like. They are never parsed, so day and month may be in any order."""

_MONTH = (
    "(?i:jan(?:uary?)?|feb(?:ruary?)?|m[aä]r(?:ch|z)?|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?|"
    "aug(?:ust)?|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)[.]?"
)
_WEEKDAY = "(?:[A-Z][a-z]{2,8},? )?"
_DAY = "[0-3]?[0-9]"
_YEAR = "(?:1[6-9]|2[01])[0-9]{2}"
_ANY_YEAR = f"(?:{_YEAR}|[0-9]{{2}})"
_ZONE = "(?: ?Z| UTC| GMT| [A-Z]{1,3}T| ?[-+][0-9:]{2,5})?"
_TIME = f"[0-2]?[0-9]:[0-5][0-9](?::[0-6][0-9](?:[.,][0-9]+)?)?(?: ?[AaPp][Mm])?{_ZONE}"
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
        f"{_WEEKDAY}{_MONTH} +{_DAY} {_TIME} {_YEAR}",
    ]
)

DATE = f"(?:{_DAYS})(?:(?:T|,? ){_TIME})?|{_TIME}"
#: A date that would pass for a number, such as 20240131.
COMPACT_DATE = "(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])"
FIRST_COMPACT_DATE = 19000101
