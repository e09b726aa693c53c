"""From columns to the numbers that a network takes."""

from evoscope.features.feature import CategoryFeature, Feature, NumberFeature, Values, encode

__all__ = ["CategoryFeature", "Feature", "NumberFeature", "Values", "encode"]
