"""A (1+1) evolution strategy over the designs of networks that gradients train."""

from evoscope.search.candidate import Candidate
from evoscope.search.search import Search

__all__ = ["Candidate", "Search"]
