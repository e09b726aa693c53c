import os
import subprocess
import sys
from pathlib import Path

from tests.client import Client
from tests.server import running_server

PLUG_IN = '''
from typing import Literal
from evoscope.settings.algorithms import AlgorithmSettings
from evoscope.settings.section import setting

class ClimberSettings(AlgorithmSettings):
    """Keeps the best of many nudges."""
    title = "Hill climber"
    implementation = "tests.algorithms.climber:Climber"
    name: Literal["climber"] = "climber"
    nudge: float = setting(0.1, "Nudge", "How far.", gt=0)
'''


def install(folder, target="climbing:ClimberSettings"):
    (folder / "climbing.py").write_text(PLUG_IN)
    about = folder / "climbing-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: climbing\nVersion: 1\n")
    (about / "entry_points.txt").write_text(f"[evoscope.algorithms]\nclimber = {target}\n")
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(Path(__file__).parents[2])])}


def python(code, env):
    return subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | env,
        capture_output=True,
        text=True,
        check=True,
    )


def test_an_entry_point_adds_an_algorithm_to_the_form_and_the_api(tmp_path):
    with running_server(tmp_path / "data", env=install(tmp_path)) as server, Client(server) as api:
        (group,) = (g for g in api.get("/settings").json()["groups"] if g["algorithm"] == "climber")
        assert [option["name"] for option in group["options"]] == ["population", "nudge"]
        run_id = api.start(
            api.example("iris"), algorithm={"name": "climber"}, stop={"max_iterations": 100}
        )
        api.events(run_id)
        assert api.run(run_id)["report"]["test"]["accuracy"] > 0.8


def test_a_plug_in_may_be_imported_before_evoscope(tmp_path):
    code = "import climbing; from evoscope.settings.registry import *; print(*algorithms())"
    assert python(code, install(tmp_path)).stdout.split()[-1] == "climber"


def test_a_broken_plug_in_is_named_and_the_rest_go_on(tmp_path):
    done = python(
        "from evoscope.settings.registry import *; print(*algorithms())",
        install(tmp_path, "gone:Away"),
    )
    assert "gone:Away cannot be loaded" in done.stderr
    assert "pso" in done.stdout
