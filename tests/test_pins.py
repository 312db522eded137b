import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.needs import ROOT


def names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements if not line.startswith("#")}


def test_every_declared_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [line for extra in project["optional-dependencies"].values() for line in extra]
    pinned = names((ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines())
    assert names([*project["dependencies"], *extras]) - pinned == {"aah"}
