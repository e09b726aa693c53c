"""The settings of each algorithm."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from evoscope.errors import SettingsError
from evoscope.settings.section import Auto, Section, setting

Horizon = Annotated[int, Field(ge=1, le=10**12)] | Auto
Step = Annotated[float, Field(gt=0, le=1_000)] | Auto
_SIGMA = "The deviation of the first samples, as a share of a weight's initial range."


def _step(length: float, genes: int) -> float:
    """A step for each gene that makes the whole genome's about so long.

    Most of a step is chance, and with many genes that would otherwise drown what was learnt.
    """
    return float(f"{min(0.1, length / genes**0.5):.2g}")


class AlgorithmSettings(Section):
    """A subclass fixes `name`. Its docstring introduces it in the form and in the docs."""

    title: ClassVar[str]
    #: The algorithm's class or, so that knowing its settings does not take PyTorch, "module:Class".
    implementation: ClassVar[str | type]

    name: str
    population: Annotated[int, Field(ge=2, le=1_000_000)] | Auto = setting(
        "auto", "Population", "How many networks evolve together.", basic=True
    )

    def automatic(self, genes: int, iterations: int) -> dict[str, object]:
        """What each setting becomes if it is "auto", for a run of about so many iterations."""
        return {"population": 64, "horizon": iterations}

    def resolved(self, genes: int, iterations: int) -> Self:
        return self.filled(**self.automatic(genes, iterations))

    def require_population(self, least: int, because: str) -> None:
        if self.population != "auto" and self.population < least:
            problem = f"{because}, so it needs a population of at least {least}"
            raise SettingsError({"population": f"{problem}; you set {self.population}."})


class AutoSettings(AlgorithmSettings):
    """Evolves a network, then lets gradients and the validation rows find a better one."""

    title = "Automatic"

    name: Literal["auto"] = "auto"

    def strategy(self, genes: int) -> AlgorithmSettings:
        """Separable CMA-ES learns best, up to genomes too long for it to learn each variance."""
        is_odd = self.population != "auto" and self.population % 2  # which mirrored pairs never are
        kind = OpenEsSettings if genes > 8_000 and not is_odd else SepCmaSettings
        return kind(population=self.population)


class PsoSettings(AlgorithmSettings):
    """Each network flies towards the best weights that it and the swarm have seen."""

    title = "Particle swarm (PSO)"
    implementation = "evoscope.algorithms.pso:ParticleSwarm"

    name: Literal["pso"] = "pso"
    phi_personal: float = setting(
        2.0, "Personal pull", "The largest pull towards a member's own best position.", ge=0, le=4
    )
    phi_global: float = setting(
        2.0, "Global pull", "The largest pull towards the swarm's best position.", ge=0, le=4
    )
    inertia: Literal["constant", "linear", "nonlinear"] = setting(
        "constant",
        "Inertia",
        "How much velocity a member keeps: always the same, less as iterations pass "
        "(Eq. 1), or less the further it has fallen behind its own best (Eq. 2).",
        basic=True,
    )
    inertia_constant: float = setting(
        0.7, "Constant inertia", "What constant inertia is.", ge=0, le=1
    )
    inertia_start: float = setting(
        0.9, "Inertia at the start", "What linear and nonlinear inertia fall from.", ge=0, le=1
    )
    inertia_end: float = setting(
        0.5, "Inertia at the end", "What linear and nonlinear inertia fall towards.", ge=0, le=1
    )
    horizon: Horizon = setting(
        "auto", "Horizon", "The iteration at which linear inertia ends. By default, the run's last."
    )
    velocity_clamp: Step | None = setting(
        "auto", "Velocity clamp", "The most that a weight can move in one iteration."
    )

    def automatic(self, genes: int, iterations: int) -> dict[str, object]:
        return super().automatic(genes, iterations) | {"velocity_clamp": _step(1.5, genes)}

    @model_validator(mode="after")
    def _inertia_falls(self) -> Self:
        if self.inertia != "constant" and self.inertia_end > self.inertia_start:
            problem = (
                f"{self.inertia.capitalize()} inertia falls, so inertia_end ({self.inertia_end}) "
                f"cannot be above inertia_start ({self.inertia_start})."
            )
            raise SettingsError({"inertia_end": problem})
        return self


Variant = Literal[
    "rand/1", "rand/2", "best/1", "best/2", "current-to-best/1", "current-to-best/paper"
]
#: How many other members each variant draws for a donor.
DRAWS: dict[Variant, int] = {
    "rand/1": 3,
    "rand/2": 5,
    "best/1": 2,
    "best/2": 4,
    "current-to-best/1": 2,
    "current-to-best/paper": 3,
}


class DeSettings(AlgorithmSettings):
    """Each network is challenged by a mix of others, and gives way only to a better one."""

    title = "Differential evolution (DE)"
    implementation = "evoscope.algorithms.de:DifferentialEvolution"

    name: Literal["de"] = "de"
    variant: Variant = setting(
        "current-to-best/1",
        "Variant",
        "How a donor is built (Eq. 6 to 10). current-to-best/1 moves by (best - current); "
        "current-to-best/paper by (best - another member), as Eq. 10 is printed.",
        basic=True,
    )
    f: float = setting(0.65, "Scale factor F", "What differences are multiplied by.", ge=0, le=2)
    cr: float = setting(
        0.8, "Crossover rate CR", "The chance that a gene comes from the donor.", gt=0, le=1
    )
    force_gene: bool = setting(
        True, "Force one gene", "Always take at least one gene from the donor."
    )

    @model_validator(mode="after")
    def _enough_members(self) -> Self:
        draws = DRAWS[self.variant]
        self.require_population(
            draws + 1, f"DE/{self.variant} draws {draws} other members for each donor"
        )
        return self


class GaSettings(AlgorithmSettings):
    """Fitter networks become parents; their children mix genes and mutate."""

    title = "Genetic algorithm (GA)"
    implementation = "evoscope.algorithms.ga:GeneticAlgorithm"

    name: Literal["ga"] = "ga"
    selection: Literal["tournament", "proportionate"] = setting(
        "tournament",
        "Selection",
        "Members meet random rivals, or are drawn in proportion to their fitness (Eq. 11).",
        basic=True,
    )
    tournament_size: int = setting(
        8, "Tournament size", "How many members meet, the challenged one included.", ge=2, le=100
    )
    replacement: Literal["winner", "random"] = setting(
        "winner", "Replacement", "A loser's place goes to a copy of a winner, or to a new network."
    )
    crossover: Literal["per_gene", "one_point", "two_point"] = setting(
        "per_gene", "Crossover", "Which genes a child takes from its second parent.", basic=True
    )
    cr: float = setting(
        0.5,
        "Crossover rate CR",
        "The chance that a gene crosses over or, with cut points, that a child is crossed at all.",
        ge=0,
        le=1,
    )
    mutation: Literal["gaussian", "substitution", "interchange"] = setting(
        "gaussian",
        "Mutation",
        "A gene is nudged by noise, gets a random value from the population's range, or swaps "
        "with another gene. The paper has the last two.",
        basic=True,
    )
    mutation_rate: Annotated[float, Field(ge=0, le=1)] | Auto = setting(
        "auto",
        "Mutation rate",
        "The chance that a gene mutates. By default 1 for noise, else two genes a genome.",
    )
    mutation_size: Step = setting(
        "auto", "Mutation size", "The Gaussian noise, as a share of a weight's initial range."
    )
    elitism: int = setting(1, "Elite", "How many of the best members pass on unchanged.", ge=0)

    def automatic(self, genes: int, iterations: int) -> dict[str, object]:
        rate = 1.0 if self.mutation == "gaussian" else min(0.1, 2 / genes)
        return {
            "population": max(64, 2 * self.elitism),
            "mutation_rate": rate,
            "mutation_size": _step(1.0, genes),
        }

    @model_validator(mode="after")
    def _room_for_children(self) -> Self:
        self.require_population(self.elitism + 1, f"The GA keeps an elite of {self.elitism}")
        return self


class ShadeSettings(AlgorithmSettings):
    """DE that learns its own F and CR from the trials that succeeded."""

    title = "Adaptive DE (SHADE)"
    implementation = "evoscope.algorithms.shade:Shade"

    name: Literal["shade"] = "shade"
    memory: int = setting(
        100, "Memory", "How many iterations' successes are remembered.", ge=1, le=10_000
    )
    greed: float = setting(
        0.2, "Greed", "Donors aim at one of at most this share of the best.", gt=0, le=1
    )

    @model_validator(mode="after")
    def _enough_members(self) -> Self:
        self.require_population(3, "SHADE draws 2 other members for each donor")
        return self


class CsoSettings(AlgorithmSettings):
    """Networks meet in pairs, and each loser flies towards its winner."""

    title = "Competitive swarm (CSO)"
    implementation = "evoscope.algorithms.cso:CompetitiveSwarm"

    name: Literal["cso"] = "cso"
    phi: float = setting(
        0.1, "Pull to the middle", "The largest pull towards the swarm's mean.", ge=0, le=1
    )

    def automatic(self, genes: int, iterations: int) -> dict[str, object]:
        return {"population": 128}  # only half of it moves in an iteration


class _MirroredSettings(AlgorithmSettings):
    sigma: float = setting(0.2, "Noise", _SIGMA, gt=0, le=100)
    learning_rate: Step = setting(
        "auto", "Learning rate", "The mean's step, as a share of a weight's initial range."
    )
    horizon: Horizon = setting(
        "auto", "Horizon", "The iteration by which the learning rate has fallen to a twentieth."
    )

    def automatic(self, genes: int, iterations: int) -> dict[str, object]:
        horizon = max(iterations, 300)  # a short run needs its full steps to the end
        rate = _step(1.2 * (2_000 / horizon) ** 0.5, genes)
        return super().automatic(genes, horizon) | {"learning_rate": rate}

    @model_validator(mode="after")
    def _members_come_in_pairs(self) -> Self:
        if self.population != "auto" and self.population % 2:
            problem = f"{self.name} draws members in mirrored pairs, so its population must be even"
            raise SettingsError({"population": f"{problem}; you set {self.population}."})
        return self


class OpenEsSettings(_MirroredSettings):
    """One network is shaken in many directions, and steps the way that did best."""

    title = "Evolution strategy (OpenES)"
    implementation = "evoscope.algorithms.openes:OpenEs"

    name: Literal["openes"] = "openes"


class PgpeSettings(_MirroredSettings):
    """An evolution strategy that also learns how hard to shake each weight."""

    title = "Parameter exploration (PGPE)"
    implementation = "evoscope.algorithms.pgpe:Pgpe"

    name: Literal["pgpe"] = "pgpe"
    sigma_rate: float = setting(
        0.1, "Noise learning rate", "How fast each weight's noise adapts.", ge=0, le=10
    )


class SepCmaSettings(AlgorithmSettings):
    """An evolution strategy that adapts its step size and each weight's variance."""

    title = "Separable CMA-ES"
    implementation = "evoscope.algorithms.sep_cma:SepCma"

    name: Literal["sep_cma"] = "sep_cma"
    sigma: float = setting(0.1, "Noise", _SIGMA, gt=0, le=100)
