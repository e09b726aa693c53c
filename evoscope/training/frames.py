"""Pictures of the population, for a viewer."""

import base64
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from evoscope.arrays import Floats
from evoscope.evaluation.album import Album
from evoscope.limits import MEGABYTE
from evoscope.training.champion import Champion, Heat
from evoscope.training.evolution import Evolution
from evoscope.training.figures import MOST_MEMBERS, Figures, Measures, describe, fetched, measure
from evoscope.training.lineage import Lineage
from evoscope.training.projection import Projection, sketch
from evoscope.training.shelf import Arrays, Shelf

Event = dict[str, Any]
Listener = Callable[[Event], None]

MOST_MEMBERS_IN_ALBUM = 250
#: After this many iterations the stride grows, so that each tenfold adds about 230 frames.
EVERY_ITERATION_UNTIL = 1_000
#: Many frames at once take far less time to make than each on its own, since an iteration pushes
#: Python out of the processor's cache, and each sending waits for a GPU.
SECONDS_BETWEEN_SENDINGS = 0.1
#: Each frame that waits holds on to memory.
_MOST_WAITING = 32
#: The best genome travels in frames if it has no more genes than this, and the frames' allowance
#: of genes has room for it.
MOST_GENES_IN_FRAME = 5_000
_FIRST_ALLOWANCE, _ALLOWANCE_A_FRAME = 40_000, 200
POPULATIONS_BUDGET, GENOMES_BUDGET = 4 * MEGABYTE, 2 * MEGABYTE


@dataclass
class _Counts:
    frames: int = 0
    #: The last iteration that was seen, and the next that gets a frame.
    seen: int = -1
    due: int = 0
    genes_sent: int = 0


class _Sighting(NamedTuple):
    """As much of a frame as cannot wait."""

    number: int
    is_last: bool
    heading: Event
    heat: Heat
    measures: Measures
    sketch: Tensor | None


class Recorder:
    """Sends a listener the frames of one evolution, and keeps an album of it."""

    def __init__(self, listener: Listener, *, validated: bool) -> None:
        self._listener, self._validated = listener, validated
        self._waiting: list[_Sighting] = []
        self._next_sending = -math.inf
        self._counts = _Counts()
        self._projection: Projection | None = None
        self._lineage: Lineage | None = None
        self._sent_genome: Floats = np.empty(0, np.float32)
        self._shelves = {"populations": Shelf(POPULATIONS_BUDGET), "genomes": Shelf(GENOMES_BUDGET)}

    def see(self, evolution: Evolution, seconds: float, *, last: bool) -> None:
        counts, optimizer = self._counts, evolution.optimizer
        iteration = optimizer.iteration
        if iteration > counts.seen:  # a restored run is shown its last iteration again
            if (parents := optimizer.algorithm.parents(optimizer.state)) is None:
                self._lineage = None
            elif self._lineage:
                self._lineage.follow(parents)
            else:
                self._lineage = Lineage(parents)
            counts.seen = iteration
        if last or iteration >= counts.due:
            self._waiting.append(self._sight(evolution, seconds, last=last))
            self._lineage = None
            counts.frames += 1
            counts.due = iteration + (1 if iteration < EVERY_ITERATION_UNTIL else iteration // 100)
        waiting = len(self._waiting)
        if waiting and (last or seconds >= self._next_sending or waiting == _MOST_WAITING):
            self._next_sending = seconds + SECONDS_BETWEEN_SENDINGS
            self._send(evolution)

    def state(self, evolution: Evolution) -> Arrays:
        """Arrays by name, from which `restore` makes a recorder go on as this one would.

        Frames that wait are sent first.
        """
        self._send(evolution)
        tensors = dict(vars(self._projection)) if self._projection else {}
        if self._lineage:
            tensors["ancestors"] = self._lineage.ancestors
        state = {name: tensor.cpu().numpy().copy() for name, tensor in tensors.items()}
        state |= {name: np.array(count) for name, count in asdict(self._counts).items()}
        for title, shelf in self._shelves.items():
            state |= {f"{title}.{name}": array for name, array in shelf.state().items()}
        return state | {"sent_genome": self._sent_genome}

    def restore(self, state: Arrays, device: torch.device) -> None:
        def tensor(name: str) -> Tensor:
            return torch.tensor(state[name], device=device)

        self._counts = _Counts(**{name: int(state[name]) for name in asdict(self._counts)})
        self._projection = Projection(tensor("axes"), tensor("origin")) if "axes" in state else None
        self._lineage = Lineage(tensor("ancestors")) if "ancestors" in state else None
        self._sent_genome = state["sent_genome"]
        for title, shelf in self._shelves.items():
            own = [name for name in state if name.startswith(f"{title}.")]
            shelf.restore({name.partition(".")[2]: state[name] for name in own})

    def album(self) -> bytes | None:
        """The run's `Album` as a file, if there has been a frame."""
        populations, genomes = (shelf.stacked() for shelf in self._shelves.values())
        return Album(**populations, **genomes).to_bytes() if populations else None

    def _send(self, evolution: Evolution) -> None:
        sightings, self._waiting = self._waiting, []
        evolution.close_heat()
        described = describe([sighting.measures for sighting in sightings])
        for sighting, figures in zip(sightings, described, strict=True):
            self._listener(self._frame(sighting, figures))

    def _sight(self, evolution: Evolution, seconds: float, *, last: bool) -> _Sighting:
        optimizer, number = evolution.optimizer, self._counts.frames
        genomes = optimizer.members.genomes
        self._projection = self._projection or Projection.of(genomes[:MOST_MEMBERS])
        is_kept = last or self._shelves["populations"].wants(number)
        parents = self._lineage.ancestors if self._lineage else None
        return _Sighting(
            number=number,
            is_last=last,
            heading={
                "type": "frame",
                "iteration": evolution.iteration,
                "evaluations": evolution.evaluations,
                "seconds": round(seconds, 3),
            },
            # The last frame shows the network that is handed over, which then has no challenger.
            heat=Heat(evolution.jury, evolution.best()) if last else evolution.heat,
            measures=measure(optimizer, self._projection, parents),
            sketch=sketch(genomes[:MOST_MEMBERS_IN_ALBUM]) if is_kept else None,
        )

    def _frame(self, sighting: _Sighting, figures: Figures) -> Event:
        """Single numbers come first, so that a stored run's curves need only each frame's start."""
        frame = dict(sighting.heading)
        champion = sighting.heat.champion_at(frame["iteration"])
        assert champion  # the first guess is always judged
        for name, figure in ("accuracy", champion.accuracy), ("loss", champion.cost):
            frame[f"validation_{name}"] = round(figure, 4) if self._validated else None
        frame |= figures
        self._keep(sighting, champion)

        genes, counts = len(champion.genome), self._counts
        allowance = _FIRST_ALLOWANCE + sighting.number * _ALLOWANCE_A_FRAME - counts.genes_sent
        may_send = genes <= MOST_GENES_IN_FRAME and (sighting.is_last or genes <= allowance)
        if may_send and not np.array_equal(genome := fetched(champion.genome), self._sent_genome):
            frame["genome"] = base64.b64encode(genome.astype("<f4").tobytes()).decode()
            self._sent_genome = genome
            counts.genes_sent += genes
        return frame

    def _keep(self, sighting: _Sighting, champion: Champion) -> None:
        """A shelf may have filled up since the sighting, so it is asked again."""
        number, when = sighting.number, np.array(sighting.heading["iteration"])
        populations, genomes = self._shelves.values()
        if sighting.sketch is not None and (sighting.is_last or populations.wants(number)):
            points = fetched(sighting.measures["points"][:, :MOST_MEMBERS_IN_ALBUM])
            page = Album.packed(fetched(sighting.sketch)) | {"iterations": when, "points": points}
            populations.put(number, page)
        if sighting.is_last or genomes.wants(number):
            genomes.put(number, {"genome_iterations": when, "genomes": fetched(champion.genome)})
