"""From a plan to a trained Model."""

from dataclasses import dataclass

import numpy as np
import torch

from evoscope.algorithms import Optimizer
from evoscope.compiled.threads import one_torch_thread
from evoscope.fitness import Fitness
from evoscope.fitness.backend import Task
from evoscope.model import Model
from evoscope.network import Network
from evoscope.planning import Plan, Rows
from evoscope.training.batches import Batches
from evoscope.training.evolution import Evolution
from evoscope.training.frames import Listener, Recorder
from evoscope.training.loop import evolve
from evoscope.training.stopping import Clock


@dataclass(frozen=True)
class Fit:
    model: Model
    iterations: int
    evaluations: int
    seconds: float
    stopped_by: str


def fit(plan: Plan, device: torch.device, clock: Clock, listener: Listener | None = None) -> Fit:
    """Evolve a network. The test rows are not touched."""
    with one_torch_thread(), torch.inference_mode():
        evolution = _evolution(plan, device)
        recorder = Recorder(listener, validated=_is_validated(plan)) if listener else None
        champion, stopped_by = evolve(evolution, plan.settings.stop, clock, recorder)
    network = Network.from_genome(plan.shape, champion.genome.cpu().numpy())
    model = Model(
        target=plan.settings.data.target,
        classes=plan.classes,
        features=plan.features,
        network=network,
    )
    return Fit(model, evolution.iteration, evolution.evaluations, clock.seconds, stopped_by)


def _is_validated(plan: Plan) -> bool:
    return plan.settings.choose_by == "validation" and len(plan.validation) > 0


def _evolution(plan: Plan, device: torch.device) -> Evolution:
    settings, scoring = plan.settings, plan.settings.fitness
    training, decay = _task(plan, plan.train), float(scoring.weight_decay)
    if _is_validated(plan):
        judge = Fitness(_task(plan, plan.validation), scoring.objective, 0.0, device)
    else:
        judge = Fitness(training, scoring.objective, decay, device)
    batches = None
    if isinstance(scoring.batch_size, int) and scoring.batch_size < len(plan.train):
        batches = Batches(training.labels, scoring.batch_size, settings.seed)
    optimizer = Optimizer(
        settings.algorithm, plan.shape.initial_bounds(), seed=settings.seed, device=device
    )
    return Evolution(optimizer, Fitness(training, scoring.objective, decay, device), judge, batches)


def _task(plan: Plan, rows: Rows) -> Task:
    return Task(
        plan.shape, np.ascontiguousarray(rows.inputs()), rows.labels, np.ones(len(plan.classes))
    )
