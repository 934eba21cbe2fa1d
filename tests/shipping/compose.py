"""docker-compose.yml, and its services as plain processes."""

import contextlib
import re
import shutil
from graphlib import TopologicalSorter

import yaml

from tests.shipping.containers import Container, Image, Network
from tests.support.processes import ROOT


def _with_defaults(text):
    return re.sub(r"\$\{\w+:-(.*?)\}", r"\1", text).replace("$$", "$")


COMPOSE = yaml.safe_load(_with_defaults((ROOT / "docker-compose.yml").read_text()))
SERVICES = COMPOSE["services"]
ENTRY_POINTS = {"prom/prometheus": ["prometheus"], "redis": []}


def mounts_of(service):
    """Each volume's source, by its target."""
    return {target: source for source, target, *_ in (mount.split(":") for mount in service["volumes"])}


class Stack(contextlib.ExitStack):
    def __init__(self, image, folder):
        super().__init__()
        self.network, self.folder, self.processes = Network(), folder, {}
        self.containers = {name: self._container(name, image) for name in SERVICES}

    def up(self):
        needs = {name: service.get("depends_on", {}) for name, service in SERVICES.items()}
        for name in TopologicalSorter(needs).static_order():
            self.start(name)
        return self

    def start(self, name):
        """Start a service, and wait until it is healthy or, if it is to run once, done."""
        service, container = SERVICES[name], self.containers[name]
        entry_point = ENTRY_POINTS[service["image"].partition(":")[0]] if "image" in service else []
        command = entry_point + service.get("command", [])
        if service["restart"] == "no":
            container.run(*command)
            return
        self.processes[name] = self.enter_context(container.start(*command))
        self.processes[name].wait_for(lambda: self.is_healthy(name))

    def stop(self, name):
        self.processes[name].process.terminate()
        return self.processes[name].process.wait(60)

    def is_healthy(self, name):
        container = self.containers[name]
        kind, *check = (
            SERVICES[name].get("healthcheck", {}).get("test", ["CMD", *container.image.health_check])
        )
        return not check or container.succeeds(*{"CMD": [], "CMD-SHELL": ["sh", "-c"]}[kind], *check)

    def _container(self, name, our_image):
        service = SERVICES[name]
        image = our_image if "build" in service else Image(self._volume(f"{name}-image"))
        mounts = {target: self._volume(f"{name}-unnamed") for target in image.volumes}
        for target, source in mounts_of(service).items():
            mounts[target] = self._bound(source) if source.startswith("./") else self._volume(source)
        return Container(image, self.network, service.get("environment", {}), mounts)

    def _volume(self, name):
        (self.folder / name).mkdir(exist_ok=True)
        return self.folder / name

    def _bound(self, source):
        copy = shutil.copytree(ROOT / source, self.folder / source)
        for file in copy.iterdir():
            file.write_text(self.network.localise(file.read_text()))
        return copy
