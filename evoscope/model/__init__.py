"""The trained classifier: predict with NumPy, save, load and export."""

from evoscope.model.model import Model
from evoscope.model.predictions import Predictions

__all__ = ["Model", "Predictions"]
