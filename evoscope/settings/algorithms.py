"""The settings of each algorithm, and the list of algorithms."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from evoscope.errors import SettingsError
from evoscope.settings.section import Auto, Section, setting

Horizon = Annotated[int, Field(ge=1, le=10**12)] | Auto


class AlgorithmSettings(Section):
    """A subclass fixes `name`. Its docstring introduces it in the form and in the docs."""

    title: ClassVar[str]
    #: The algorithm as "module:Class", so that knowing its settings does not take PyTorch.
    implementation: ClassVar[str]

    name: str
    population: Annotated[int, Field(ge=2, le=1_000_000)] | Auto = setting(
        "auto", "Population", "How many networks evolve together.", basic=True
    )

    def automatic(self, genes: int) -> dict[str, object]:
        """What each setting becomes if it is "auto", for genomes of a length."""
        return {"population": 100}

    def resolved(self, genes: int, iterations: int = 1_000) -> Self:
        """These settings with no "auto" left, for a run of about so many iterations."""
        return self.filled(**{"horizon": iterations} | self.automatic(genes))

    def require_population(self, least: int, because: str) -> None:
        if self.population != "auto" and self.population < least:
            problem = f"{because}, so it needs a population of at least {least}"
            raise SettingsError({"population": f"{problem}; you set {self.population}."})


class PsoSettings(AlgorithmSettings):
    """Each network flies towards the best weights that it and the swarm have seen."""

    title = "Particle swarm (PSO)"
    implementation = "evoscope.algorithms.pso:ParticleSwarm"

    name: Literal["pso"] = "pso"
    phi_personal: float = setting(
        2.0, "Personal pull", "The largest pull towards a member's own best position.", ge=0, le=4
    )
    phi_global: float = setting(
        1.0, "Global pull", "The largest pull towards the swarm's best position.", ge=0, le=4
    )
    inertia: Literal["constant", "linear", "nonlinear"] = setting(
        "linear",
        "Inertia",
        "How much velocity a member keeps: always the start value, less as iterations pass "
        "(Eq. 1), or less the further it has fallen behind its own best (Eq. 2).",
        basic=True,
    )
    inertia_start: float = setting(0.9, "Inertia at the start", "The largest inertia.", ge=0, le=1)
    inertia_end: float = setting(
        0.5, "Inertia at the end", "What linear and nonlinear inertia fall towards.", ge=0, le=1
    )
    horizon: Horizon = setting(
        "auto", "Horizon", "The iteration at which linear inertia ends. By default, the run's last."
    )
    velocity_clamp: Annotated[float, Field(gt=0, le=1_000)] | None = setting(
        0.1, "Velocity clamp", "The most that a weight can move in one iteration."
    )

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
    f: float = setting(0.5, "Scale factor F", "What differences are multiplied by.", ge=0, le=2)
    cr: float = setting(
        0.3, "Crossover rate CR", "The chance that a gene comes from the donor.", gt=0, le=1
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
        4, "Tournament size", "How many members meet, the challenged one included.", ge=2, le=100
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
    mutation: Literal["substitution", "interchange"] = setting(
        "substitution",
        "Mutation",
        "A gene gets a random value from the population's range, or swaps with another gene.",
        basic=True,
    )
    mutation_rate: Annotated[float, Field(ge=0, le=1)] | Auto = setting(
        "auto",
        "Mutation rate",
        "The chance that a gene mutates. It is set from the genome's length.",
    )
    elitism: int = setting(1, "Elite", "How many of the best members pass on unchanged.", ge=0)

    def automatic(self, genes: int) -> dict[str, object]:
        return {"population": max(100, 2 * self.elitism), "mutation_rate": min(0.1, 1 / genes)}

    @model_validator(mode="after")
    def _room_for_children(self) -> Self:
        self.require_population(self.elitism + 1, f"The GA keeps an elite of {self.elitism}")
        return self


ALGORITHMS: dict[str, type[AlgorithmSettings]] = {
    "pso": PsoSettings,
    "de": DeSettings,
    "ga": GaSettings,
}
DEFAULT_ALGORITHM = "pso"
