"""Short experiments on a real kubelet, to run under `numa-cluster exec`; experiments.md has the results."""

import argparse
import contextlib
import re
import time

from numalab.api import PODS
from numalab.bench import Bench, Cpus
from numalab.system import write


def order(bench: Bench) -> None:
    """Pods are created oldest to youngest, over a second apart, and bound youngest first."""
    cluster = bench.cluster
    with bench.node():
        for stopped in (False, False, True, True):
            names = []
            for i in range(6):
                names.append(bench.create(f"age{i}", 10, nodeName="", schedulerName="nobody"))
                time.sleep(1.1)
            if stopped:
                bench.control_kubelet("stop")
            start = time.monotonic()
            for name in reversed(names):
                binding = {"metadata": {"name": name}, "target": {"name": bench.name}}
                cluster.request("POST", f"{PODS}/{name}/binding", binding)
            took = time.monotonic() - start
            bench.control_kubelet("start")
            print(f"kubelet {'stopped' if stopped else 'running'}, bound 5..0 in {took * 1000:.0f} ms")
            first = [cluster.until(name, lambda status: "startTime" in status)["phase"] for name in names]
            print("  first phase shown for 0..5:", *first)
            start = time.monotonic()
            final = [cluster.phase(name, "Running", "Failed") for name in names]
            print(f"  {time.monotonic() - start:.0f} s later:", *(f"{s['phase']}/{s.get('reason')}" for s in final))
            for name in names:
                cluster.delete(name)


def reuse(bench: Bench) -> None:
    """A pod holds zone 1 (all CPUs, most memory); probes ask for the same until one is admitted."""
    with bench.node():
        for case in ("delete", "delete-slow", "force-delete-slow", "succeed"):
            for trial in range(3):
                _reuse_trial(bench, case, watch_listing=trial == 0)


def _reuse_trial(bench: Bench, case: str, *, watch_listing: bool) -> None:
    cluster = bench.cluster
    if case == "succeed":
        holder = bench.create("holder", 16, "30Gi", "sleep 4", restartPolicy="Never")
        cluster.phase(holder, "Succeeded")
        ended = time.monotonic()
        for pause in (0, 3, 22) if watch_listing else ():
            time.sleep(pause)
            entries = len(bench.cpu_checkpoint())
            print(f"  {time.monotonic() - ended:.0f} s after Succeeded: List {bench.listed()}, checkpoint {entries}")
    else:
        ignores_term = "sleep 777d" if case.endswith("slow") else ""
        holder = bench.create("holder", 16, "30Gi", ignores_term, terminationGracePeriodSeconds=6)
        cluster.phase(holder, "Running")
        cluster.request("DELETE", f"{PODS}/{holder}" + "?gracePeriodSeconds=0" * case.startswith("force"))
    start, late = time.monotonic(), 0
    probes: list[str] = []
    while True:
        sent, seen = time.monotonic() - start, cluster.pods[holder].get("status", {}).get("phase", "gone")
        probes.append(bench.create(f"probe{len(probes)}", 16, "30Gi"))
        if bench.verdict(probes[-1]) == "admitted":
            break
        late += seen != "Running"
        time.sleep(0.1)
    print(f"{case}: admitted probe sent at {sent:.2f} s (holder then {seen}), {len(probes) - 1} rejected,", end=" ")
    print(f"{late} of them after the holder ended or went; List {bench.listed()}")
    if case.startswith("force"):
        print("  holder still running:", "sleep 777d" in bench.processes())
    for name in [holder, *probes]:
        cluster.delete(name)


def restart(bench: Bench) -> None:
    """Restarts the kubelet under running pods. 30 CPUs are allocatable (15 without SMT)."""
    cluster, full = bench.cluster, "--full-pcpus-only"
    cases: list[tuple[list[str], list[Cpus]]] = [
        ([full], [14, 2]),
        ([full], [14, 4]),
        ([full], [[6, 6], 12]),
        ([], [14, 14, 2]),
        ([full, "--threads=1"], [8]),
    ]
    for options, sizes in cases:
        with bench.node(*options):
            names = []
            for i, cpus in enumerate(sizes):
                # A pod that is alone exits with 1 on SIGTERM instead of 0.
                script = "trap 'exit 1' TERM; sleep 999d & wait" if len(sizes) == 1 else ""
                names.append(bench.create(f"p{i}", cpus, script=script))
                cluster.phase(names[-1], "Running")
                time.sleep(1)
            bench.control_kubelet("restart")
            bench.verdict(bench.create("marker", "100m"))  # the youngest pod, so the others have been judged
            deadline = time.monotonic() + 20
            for name, cpus in zip(names, sizes, strict=True):
                with contextlib.suppress(TimeoutError):  # the API shows the outcome late
                    cluster.until(name, lambda status: status["phase"] != "Running", deadline - time.monotonic())
                status = cluster.pods[name]["status"]
                print(f"  {cpus}: {status['phase']}", status.get("reason", ""), status.get("message", ""))
            events = cluster.request("GET", "/api/v1/namespaces/default/events?fieldSelector=reason=SMTAlignmentError")
            uids = [cluster.pods[name]["metadata"]["uid"] for name in names]
            print("  events:", [e["message"] for e in events["items"] if e["involvedObject"]["uid"] in uids])
            print("  rejections logged:", bench.kubelet_log().count("Allocate error"))
            print("  sandboxes left, with the marker's:", bench.processes().count("containerd-shim"))


def init(bench: Bench) -> None:
    """A finished init container asked for more CPUs than the app container does."""
    with bench.node():
        first = bench.manifest("", 16, script="true")["spec"]["containers"][0] | {"name": "init"}
        bench.cluster.phase(bench.create("holder", 2, initContainers=[first]), "Running")
        time.sleep(25)
        print("List", bench.listed(), "checkpoint", bench.cpu_checkpoint())
        for name, cpus in [("first", 14), ("second", 2)]:
            print(f"{cpus} more CPUs:", bench.verdict(bench.create(name, cpus)))


def static(bench: Bench) -> None:
    """A static pod takes all of zone 1; its namespace, and so its mirror, come later."""
    cluster, node = bench.cluster, bench.name
    mirror = f"/api/v1/namespaces/{node}/pods/static-{node}"

    def seconds_until_mirror() -> str:
        start = time.monotonic()
        while not cluster.request("GET", mirror):
            time.sleep(0.5)
        return f"{time.monotonic() - start:.0f} s"

    with bench.node():
        pod = bench.manifest("static", 16)
        pod["metadata"]["namespace"] = node
        del pod["spec"]["nodeName"]
        write(bench.home / "static.json", pod)
        (bench.home / "static.json").rename(bench.home / "manifests/static.json")
        time.sleep(25)
        started = bool(re.search(f"static-{node}.*ContainerStarted", bench.kubelet_log()))
        print("mirror exists:", bool(cluster.request("GET", mirror)), "List", bench.listed(), "started:", started)
        for cpus in ("16", "15500m", "4"):
            print(f"{cpus} CPUs, bound directly:", bench.verdict(bench.create(f"bound{cpus}", cpus)))
        scheduled = bench.create("scheduled", 12, nodeName="", nodeSelector={"kubernetes.io/hostname": node})
        print("12 CPUs through the default scheduler:", bench.verdict(scheduled))
        cluster.request("POST", "/api/v1/namespaces", {"metadata": {"name": node}})
        print("mirror appeared", seconds_until_mirror(), "after its namespace")
        time.sleep(3)
        cluster.request("DELETE", mirror + "?gracePeriodSeconds=0")
        print("mirror deleted: List", bench.listed())
        print("mirror back after", seconds_until_mirror())


def pages(bench: Bench) -> None:
    """A Guaranteed pod asks for huge pages, and zone 1 has no hugepages directory."""
    for memory_policy in ("None", "Static"):
        with bench.node("--hugepages=512", "--no-hugepages-dir=1", f"--memory-policy={memory_policy}"):
            pod = bench.manifest(f"{bench.name}-pages", 2)
            pod["spec"]["containers"][0]["resources"]["limits"]["hugepages-2Mi"] = "64Mi"
            bench.cluster.request("POST", PODS, pod)
            time.sleep(10)
            status = bench.cluster.pods[pod["metadata"]["name"]]["status"]
            print(" ", status["phase"], "after 10 s; kubelet panics:", bench.kubelet_log().count("\npanic: "))


def main() -> None:
    known = {experiment.__name__: experiment for experiment in (order, reuse, restart, init, static, pages)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=known)
    parser.add_argument("kubelet", nargs="?", default="kubelet", help="the kubelet binary")
    args = parser.parse_args()
    known[args.name](Bench(args.kubelet))
