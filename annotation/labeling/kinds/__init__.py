"""The questions. Each is one small module that plugs into the one queue, answer table and report."""

from annotation.labeling.kinds.base import Kind
from annotation.labeling.kinds.emerging import Emerging
from annotation.labeling.kinds.first_day import FirstDay
from annotation.labeling.kinds.notability import Notability
from annotation.labeling.kinds.post import SinglePost
from annotation.labeling.kinds.type import Type

KINDS: dict[str, Kind] = {kind.name: kind for kind in (Emerging(), FirstDay(), Type(), SinglePost(), Notability())}
