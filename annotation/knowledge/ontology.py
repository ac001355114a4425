"""From a knowledge base's classes to the types of a tree."""

from collections.abc import Iterator

from annotation.corpus.tree import Tree, builtin_tree, type_key
from annotation.projects.models import Project


class Ontology:
    """The built-in tree, with the classes that the project has imported."""

    def __init__(self, project: Project) -> None:
        imported = project.known_classes.values_list("name", "parent")
        self._parents = {type_key(name): parent for name, parent in imported}
        self._parents |= {type_key(known.name): known.parent for known in builtin_tree()}
        self._lineages: dict[str, tuple[str, ...]] = {}
        self._nearest: dict[tuple[str, Tree], str] = {}

    def lineage(self, written: str) -> tuple[str, ...]:
        """The keys of the class and its ancestors, nearest first."""
        if written not in self._lineages:
            self._lineages[written] = tuple(self._climb(type_key(written)))
        return self._lineages[written]

    def _climb(self, key: str) -> Iterator[str]:
        seen = set()
        while key and key not in seen:
            seen.add(key)
            yield key
            key = type_key(self._parents.get(key, ""))

    def nearest(self, written: str, tree: Tree) -> str:
        """The class itself, or its nearest ancestor that `tree` has, or ""."""
        if (written, tree) not in self._nearest:
            found = (known.name for key in self.lineage(written) if (known := tree.find(key)))
            self._nearest[written, tree] = next(found, "")
        return self._nearest[written, tree]

    def builtin(self, written: str) -> str:
        return self.nearest(written, builtin_tree())

    def tells_less(self, new: str, old: str) -> bool:
        """Whether the class `new` is only an ancestor of `old`, or has no place in the tree where `old` has."""
        if not (new and old):
            return not new
        # DBpedia counts people among the animals, which the built-in tree does not.
        ancestors = (*self.lineage(old), "animal") if "person" in self.lineage(old) else self.lineage(old)
        return type_key(new) in ancestors or bool(self.builtin(old) and not self.builtin(new))
