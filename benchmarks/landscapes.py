"""Standard test functions in 30 dimensions. Each has its minimum, 0, at `SHIFT`."""

import numpy as np

GENES = 30
SHIFT = np.linspace(-2, 2, GENES)
#: These take points less the shift.
FUNCTIONS = {
    "sphere": lambda x: (x**2).sum(1),
    "ellipsoid": lambda x: x**2 @ np.logspace(0, 6, GENES),
    "rosenbrock": lambda x: (100 * (x[:, 1:] + 1 - (x[:, :-1] + 1) ** 2) ** 2 + x[:, :-1] ** 2).sum(
        1
    ),
    "rastrigin": lambda x: (x**2 + 10 - 10 * np.cos(2 * np.pi * x)).sum(1),
}
#: Settings under which a peer can take the same steps.
_STEADY = {"sigma": 0.2, "learning_rate": 0.01, "horizon": 10**9}
SETTINGS = {
    "shade": {},
    "cso": {"phi": 0},
    "openes": _STEADY,
    "pgpe": _STEADY,
    "sep_cma": {"sigma": 0.2},
}
