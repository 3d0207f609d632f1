"""The former place of `Curve`."""

from mlbasics.metric.loo import Curve

__all__ = ["Curve"]
