"""A multilayer perceptron: its shape, the layout of its genome, and its forward pass in NumPy."""

from evoscope.network.network import Network
from evoscope.network.shape import Shape

__all__ = ["Network", "Shape"]
