"""The clusters of volcano_hypernodes, where the controller makes the HyperNodes from labels."""

from __future__ import annotations

import json
import random

import yaml

from ..api import Json
from ..systems.volcano import CONTROLLER_CONF
from . import volcano_hypernodes
from .volcano_hypernodes import RACK_KEY

BLOCK_KEY = "example.com/block"


def _controller_config(labels: list[str]) -> Json:
    levels = [{"nodeLabel": each} for each in (*labels, "kubernetes.io/hostname")]
    config = {"networkTopologyTypes": {"gpus": levels}}
    conf = {"networkTopologyDiscovery": [{"source": "label", "enabled": True, "config": config}]}
    return {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "volcano-controller-configmap", "namespace": "volcano-system"},
        "data": {CONTROLLER_CONF: yaml.safe_dump(conf, default_flow_style=None)},
    }


def draw(rng: random.Random) -> list[Json]:
    drawn = volcano_hypernodes.draw(rng)
    text = json.dumps([each for each in drawn if each["kind"] != "HyperNode"])
    # The controller names each tier after its label.
    text = text.replace('"rack"', f'"{RACK_KEY}"').replace('"block"', f'"{BLOCK_KEY}"')
    objects: list[Json] = json.loads(text)
    racks_in_blocks = rng.choice([2, 4, 4])
    for each in objects:
        labels = each["metadata"].get("labels", {})
        if RACK_KEY in labels and (rack := int(labels[RACK_KEY][1:])) < racks_in_blocks:
            labels[BLOCK_KEY] = f"s{rack // 2}"
    levels = [RACK_KEY] if rng.random() < 0.2 else [BLOCK_KEY, RACK_KEY]
    return [*objects, _controller_config(levels)]
