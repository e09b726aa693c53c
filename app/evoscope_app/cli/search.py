"""evoscope search"""

from argparse import Namespace
from functools import partial

from evoscope.planning import plan_search
from evoscope.settings import parse
from evoscope.settings.search import SearchSettings
from evoscope_app.cli.given import given_settings, given_table, given_test_table
from evoscope_app.cli.running import run_and_save


def run(arguments: Namespace) -> None:
    settings = parse(SearchSettings, given_settings(arguments))
    plan = plan_search(given_table(arguments), settings, given_test_table(arguments))

    from evoscope.pipeline import (
        run_search,  # PyTorch loads only once the input is known to be good
    )

    run_and_save(arguments, plan, partial(run_search, plan), None, "candidate")
