"""Clusters that each show one rule of kube-scheduler's volume plugins."""

from __future__ import annotations

from ..api import Json

ZONE = "topology.kubernetes.io/zone"
REGION = "topology.kubernetes.io/region"
OLD_ZONE = "failure-domain.beta.kubernetes.io/zone"
DRIVER_ZONE = "topology.disk.example.com/zone"
HOST = "kubernetes.io/hostname"
SELECTED_NODE = "volume.kubernetes.io/selected-node"
DELETING = {"finalizers": ["example.com/hold"], "deletionTimestamp": "2025-01-01T00:00:00Z"}


def _object(kind: str, name: str, metadata: Json | None = None, **fields: object) -> Json:
    version = "storage.k8s.io/v1" if kind == "StorageClass" else "v1"
    named = {"name": name, **(metadata or {})}
    return {"apiVersion": version, "kind": kind, "metadata": named, **fields}


def _node(name: str, cpu: int, labels: Json) -> Json:
    status = {"allocatable": {"cpu": str(cpu), "pods": "110"}}
    return _object("Node", name, {"labels": {HOST: name, **labels}}, status=status)


def _class(name: str, waits: bool = True, provisions: bool = True, zone: str = "") -> Json:
    made = _object("StorageClass", name)
    made["provisioner"] = "disk.example.com" if provisions else "kubernetes.io/no-provisioner"
    made["volumeBindingMode"] = "WaitForFirstConsumer" if waits else "Immediate"
    if zone:
        made["allowedTopologies"] = [{"matchLabelExpressions": [{"key": ZONE, "values": [zone]}]}]
    return made


def _request(storage_class: str, **spec: object) -> Json:
    usual = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "10Gi"}}}
    return {**usual, "storageClassName": storage_class, **spec}


def _claim(
    storage_class: str,
    name: str = "data",
    phase: str = "Pending",
    metadata: Json | None = None,
    **spec: object,
) -> Json:
    spec = _request(storage_class, **spec)
    return _object("PersistentVolumeClaim", name, metadata, spec=spec, status={"phase": phase})


def _bound(volume: str = "disk", phase: str = "Bound", name: str = "data", **own: object) -> Json:
    done = {"annotations": {"pv.kubernetes.io/bind-completed": "yes"}}
    return _claim("late", name, phase, done, volumeName=volume, **own)


def _volume(
    name: str, at: Json, phase: str = "Available", metadata: Json | None = None, **own: object
) -> Json:
    spec: Json = {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "10Gi"}}
    spec |= {"csi": {"driver": "disk.example.com", "volumeHandle": name}}
    spec["storageClassName"] = "local"
    spec |= own
    if at:
        term = [{"key": key, "operator": "In", "values": [value]} for key, value in at.items()]
        spec["nodeAffinity"] = {"required": {"nodeSelectorTerms": [{"matchExpressions": term}]}}
    return _object("PersistentVolume", name, metadata, spec=spec, status={"phase": phase})


def _disk(at: Json, labels: Json | None = None) -> Json:
    return _volume("disk", at, "Bound", {"labels": labels or {}}, storageClassName="late")


def _pod(name: str, cpu: int, claims: tuple[str, ...], **spec: object) -> Json:
    spec = {
        "containers": [{"name": "m", "image": "job", "resources": {"requests": {"cpu": str(cpu)}}}],
        "volumes": [{"name": c, "persistentVolumeClaim": {"claimName": c}} for c in claims],
        **spec,
    }
    status = {"status": {"phase": "Running"}} if "nodeName" in spec else {}
    return _object("Pod", name, spec=spec, **status)


def _probe(cpu: int = 1, claims: tuple[str, ...] = ("data",), **spec: object) -> Json:
    return _pod("probe", cpu, claims, **spec)


def _unusable() -> dict[str, list[Json]]:
    other, two = _claim("late", "other"), _probe(claims=("data", "more"))
    return {
        "immediate": [_claim("now"), _probe()],
        "class-missing": [_claim("nowhere"), _probe()],
        "no-class": [_claim(""), _probe()],
        "claim-missing": [other, _probe()],
        "claim-deleted": [_claim("late", metadata=DELETING), _probe()],
        "claim-lost": [_bound(phase="Lost"), _probe()],
        "volume-missing": [_disk({}), _bound("gone"), _probe()],
        "named-volume-not-bound": [_disk({}), _claim("late", volumeName="disk"), _probe()],
        "missing-before-lost": [_bound(phase="Lost"), two],
        "lost-before-unbound": [_claim("now"), _bound(phase="Lost", name="more"), two],
        "unbound-before-volume-missing": [_disk({}), _bound("gone"), _claim("now", "more"), two],
        "unbound-and-never-preempts": [_claim("now"), _probe(priorityClassName="polite")],
    }


def _bound_volumes() -> dict[str, list[Json]]:
    once = _bound(accessModes=["ReadWriteOncePod"])
    user, filler = _pod("user", 1, ("data",), nodeName="a1"), _pod("filler", 8, (), nodeName="a1")
    urgent = _probe(priorityClassName="high")
    return {
        "anywhere": [_disk({}), _bound(), _probe()],
        "zone": [_disk({ZONE: "b"}), _bound(), _probe()],
        "zone-of-driver": [_disk({DRIVER_ZONE: "b"}), _bound(), _probe()],
        "zone-lost": [_disk({ZONE: "c"}), _bound(), _probe()],
        "zone-too-small": [_disk({ZONE: "b"}), _bound(), _probe(6)],
        "zone-lost-and-full": [_disk({ZONE: "c"}), _bound(), filler, _probe()],
        "zone-lost-with-victims": [_disk({ZONE: "c"}), _bound(), filler, urgent],
        "zone-preempts": [_disk({ZONE: "a"}), _bound(), filler, urgent],
        "label": [_disk({}, {ZONE: "a"}), _bound(), _probe()],
        "label-old": [_disk({}, {OLD_ZONE: "b"}), _bound(), _probe()],
        "label-of-two-zones": [_disk({}, {OLD_ZONE: "a__c"}), _bound(), _probe()],
        "label-of-region": [_disk({}, {REGION: "r"}), _bound(), _probe()],
        "label-lost": [_disk({}, {ZONE: "c"}), _bound(), _probe(3)],
        "label-and-affinity": [_disk({ZONE: "b"}, {ZONE: "a"}), _bound(), _probe()],
        "once-free": [_disk({}), once, _probe()],
        "once-in-use": [_disk({}), once, user, _probe(3)],
        "shared-in-use": [_disk({}), _bound(), user, _probe()],
    }


def _first_consumers() -> dict[str, list[Json]]:
    def selected(node: str, storage_class: str = "late") -> Json:
        return _claim(storage_class, metadata={"annotations": {SELECTED_NODE: node}})

    local, a1, b1 = _claim("local"), {HOST: "a1"}, {HOST: "b1"}
    on_a1, fast = _volume("one", a1), {"tier": "fast"}
    mine, theirs = ({"namespace": "default", "name": name} for name in ("data", "other"))
    return {
        "provisioned": [_claim("late"), _probe()],
        "provisioned-in-zone": [_claim("in-b"), _probe()],
        "provisioned-nowhere": [_claim("in-b"), _probe(6)],
        "provisioned-or-static": [
            _volume("one", a1, storageClassName="in-b"),
            _claim("in-b"),
            _probe(),
        ],
        "selected": [selected("b1"), _probe()],
        "selected-gone": [selected("gone"), _probe()],
        "selected-outside-zone": [selected("a1", "in-b"), _probe()],
        "static": [on_a1, _volume("two", b1), local, _probe()],
        "static-size": [on_a1, _volume("two", b1, capacity={"storage": "9Gi"}), local, _probe()],
        "static-class": [on_a1, _volume("two", b1, storageClassName="now"), local, _probe()],
        "static-block": [on_a1, _volume("two", b1, volumeMode="Block"), local, _probe()],
        "static-released": [on_a1, _volume("two", b1, "Released"), local, _probe()],
        "static-deleted": [on_a1, _volume("two", b1, metadata=DELETING), local, _probe()],
        "static-taken": [on_a1, _volume("two", b1, claimRef=theirs), local, _probe()],
        "static-reserved": [_volume("two", b1, claimRef=mine), local, _probe()],
        "static-modes": [on_a1, _claim("local", accessModes=["ReadWriteMany"]), _probe()],
        "static-selector": [
            on_a1,
            _volume("two", b1, metadata={"labels": fast}),
            _claim("local", selector={"matchLabels": fast}),
            _probe(),
        ],
        "two-conflicts": [
            _disk({ZONE: "a"}),
            _bound(),
            _claim("in-b", "more"),
            _probe(claims=("data", "more")),
        ],
    }


def cases() -> list[Json]:
    """The last object of each case is the pending pod `default/probe`."""
    priority = {"apiVersion": "scheduling.k8s.io/v1", "value": 10}
    cluster = [
        _node("a1", 8, {ZONE: "a", REGION: "r"}),
        _node("b1", 4, {ZONE: "b", DRIVER_ZONE: "b"}),
        _node("b2", 4, {ZONE: "b", REGION: "r"}),
        _node("bare", 2, {}),
        _object("PriorityClass", "high") | priority,
        _object("PriorityClass", "polite", preemptionPolicy="Never") | priority,
        _class("now", waits=False),
        _class("late"),
        _class("in-b", zone="b"),
        _class("local", provisions=False),
    ]
    named = _unusable() | _bound_volumes() | _first_consumers()
    return [{"name": name, "objects": cluster + objects} for name, objects in named.items()]
