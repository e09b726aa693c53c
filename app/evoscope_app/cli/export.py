"""evoscope export"""

from argparse import Namespace

from evoscope.model import Model
from evoscope_app.cli.output import write


def run(arguments: Namespace) -> None:
    source = Model.load(arguments.model).export(arguments.language, arguments.out)
    if arguments.out is None:
        write([source])
