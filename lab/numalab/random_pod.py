"""Seeded pods whose requests aim at the edge of what a node has left."""

import itertools
import math
from random import Random

from numalab.api import Json

# Container kinds in pod order: i = init, s = sidecar (restartable init), a = app.
SHAPES = {"a": 38, "aa": 20, "aaa": 8, "ia": 8, "iaa": 4, "iia": 2, "sa": 8, "saa": 2, "isa": 3, "sia": 4}
STYLES = {"integer": 66, "mixed": 12, "fractional": 8, "burstable": 8, "best-effort": 5, "fractional-bytes": 1}
PAGE_MIB = {"hugepages-2Mi": 2, "hugepages-1Gi": 1024}


class RandomPod:
    def __init__(self, rng: Random, free: dict[str, list[int]], cpus_per_core: int) -> None:
        """`free` has, by resource, roughly what each zone has left: CPUs, MiB or devices."""
        self.rng, self.free = rng, free
        self.shape = rng.choices(list(SHAPES), list(SHAPES.values()))[0]
        self.style = rng.choices(list(STYLES), list(STYLES.values()))[0]
        self.cpu_unit = cpus_per_core if rng.random() < 0.9 else 1

    def spec(self) -> Json:
        rng, unit = self.rng, self.cpu_unit
        amounts = {
            "cpu": self._shares("cpu", unit, unit, unit * rng.randint(1, 4 // unit), 0.3),
            "memory": self._shares("memory", 1, 64, 256 * rng.randint(1, 10), 0.2),
        }
        for resource in sorted(self.free.keys() - amounts.keys()):
            if resource in PAGE_MIB and rng.random() < 0.25:
                page = PAGE_MIB[resource]
                amounts[resource] = self._shares(resource, page, 0, max(page, 64 * rng.randint(1, 4)), 0.3)
            elif resource not in PAGE_MIB and rng.random() < 0.5:
                amounts[resource] = self._shares(resource, 1, 0, rng.randint(1, 2), 0.35)
        pod: Json = {"initContainers": [], "containers": []}
        odd_one = rng.randrange(len(self.shape))
        for index, kind in enumerate(self.shape):
            own = {resource: shares[index] for resource, shares in amounts.items()}
            container = {"name": f"{kind}{index}", "resources": self._resources(own, odd=index == odd_one)}
            if kind == "s":
                container["restartPolicy"] = "Always"
            pod["containers" if kind == "a" else "initContainers"].append(container)
        return pod

    def spec_with_budget(self) -> Json:
        """Pod-level resources that cover the containers' or exceed them. Some containers then share what is left."""
        rng, pod = self.rng, self.spec()
        containers = pod["initContainers"] + pod["containers"]

        def peak(resource: str) -> int:
            lasting = most = 0
            for container in containers:
                amount = _smallest_units(container["resources"]["limits"].get(resource, "0"))
                most = max(most, lasting + amount)
                lasting += 0 if container["name"].startswith("i") else amount
            return most

        cpus = max(self.cpu_unit, -(-peak("cpu") // 1000)) + self.cpu_unit * rng.choice([0, 0, 1, 2])
        limits = {
            "cpu": f"{cpus * 1000 + (500 if rng.random() < 0.1 else 0)}m",
            "memory": f"{max(64, peak('memory')) + rng.choice([0, 64, 1024])}Mi",
        }
        for container in containers:
            own = container["resources"]
            if rng.random() < 0.3 and PAGE_MIB.keys().isdisjoint(own["limits"]):
                own["limits"] = {resource: amount for resource, amount in own["limits"].items() if "/" in resource}
                own["requests"] = (own["requests"] if rng.random() < 0.3 else {}) | own["limits"]
        return pod | {"resources": {"limits": limits} | ({"requests": limits} if rng.random() < 0.85 else {})}

    def _shares(self, resource: str, unit: int, least: int, small: int, edge_chance: float) -> list[int]:
        """One for each container. An init container's is smaller than, equal to or larger than the rest together."""
        rng, free, total = self.rng, self.free[resource], small
        if rng.random() < edge_chance:
            edge = rng.choices([max(free), rng.choice(free), sum(rng.sample(free, min(2, len(free))))], [4, 4, 2])[0]
            total = max(unit, (edge // unit + rng.choice([-1, 0, 0, 1, 1])) * unit)
        parts = len(self.shape.replace("i", ""))
        spare = max(0, total - least * parts) // unit
        cuts = [0, *sorted(rng.randint(0, spare) for _ in range(parts - 1)), spare]
        shares = (least + (end - start) * unit for start, end in itertools.pairwise(cuts))
        return [
            max(least, rng.choice([least, total // unit // 2 * unit, total, total + unit]))
            if kind == "i"
            else next(shares)
            for kind in self.shape
        ]

    def _resources(self, amounts: dict[str, int], *, odd: bool) -> Json:
        limits = {
            resource: f"{amount}Mi" if resource == "memory" or resource in PAGE_MIB else str(amount)
            for resource, amount in amounts.items()
            if amount or self.rng.random() < 0.15  # an explicit 0 is not the same as no request
        }
        if self.style == "best-effort":
            limits = {resource: amount for resource, amount in limits.items() if "/" in resource}
        elif self.style == "fractional" or (self.style == "mixed" and odd):
            limits["cpu"] = f"{self.rng.choice([100, 500, 1500, 2500])}m"
        elif self.style == "fractional-bytes" and odd:
            limits["memory"] = "1.1Gi"
        requests = dict(limits)
        if self.style == "burstable" and odd:  # one such container demotes the whole pod
            limits["memory"] = f"{amounts['memory'] + 64}Mi"
        return {"requests": requests, "limits": limits}


def _smallest_units(quantity: str) -> int:
    """Millicores or MiB, for the forms that this module writes."""
    if quantity.endswith("Gi"):
        return math.ceil(float(quantity.removesuffix("Gi")) * 1024)
    return int(quantity) * 1000 if quantity.isdigit() else int(quantity.rstrip("mMi"))
