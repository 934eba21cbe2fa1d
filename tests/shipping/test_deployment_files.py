"""What can be told of the Dockerfile, the Compose file and the manifests by reading them."""

import re
import shlex
import tomllib

import kubernetes_validate
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from leaderboard.solo.timing import SEAL_WITHIN_S
from tests.shipping.commands import OUR_PROGRAMS, run
from tests.shipping.compose import COMPOSE, POSTGRES_FILE, SERVICES, mounts_of
from tests.shipping.kubernetes import MANIFESTS, containers_of, of_kind, pods_of, variables_of
from tests.support.processes import ROOT

DOCKERFILE = (ROOT / "Dockerfile").read_text()
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PODS = [pod for manifest in MANIFESTS for pod in pods_of(manifest)]
CONTAINERS = [container for pod in PODS for container in containers_of(pod)]


def test_hadolint_finds_nothing():
    run(OUR_PROGRAMS / "hadolint", "--failure-threshold", "style", "Dockerfile", "deploy/games.Dockerfile")


@pytest.mark.parametrize("games", ["", "examples/games/orbit"])
@pytest.mark.parametrize("on_top", [(), ("--file", POSTGRES_FILE)])
def test_docker_compose_reads_the_files_and_gives_each_program_the_same_games(tmp_path, on_top, games):
    command = (
        "docker-compose",
        "--file",
        "docker-compose.yml",
        *on_top,
        "config",
        "--output",
        tmp_path / "read",
    )
    run(*command, GAMES=games, DOCKER_HOST=f"unix://{tmp_path}/no-engine")
    services = yaml.safe_load((tmp_path / "read").read_text())["services"]
    for name in ("verifier", *(("leaderboard-a", "leaderboard-b") if on_top else ("leaderboard",))):
        folder = services[name]["environment"][f"{name.partition('-')[0].upper()}_GAMES"]
        mounted = [volume["source"] for volume in services[name]["volumes"] if volume["target"] == folder]
        assert (folder, mounted) == (("/games", [str(ROOT / games)]) if games else ("", []))


@pytest.mark.parametrize("version", ["1.29", "1.36"])
@pytest.mark.parametrize("manifest", MANIFESTS)
def test_a_manifest_meets_the_strict_schema_of_kubernetes(manifest, version):
    for resource in MANIFESTS[manifest]:
        assert kubernetes_validate.validate(resource, version, strict=True) == version


@pytest.mark.parametrize("manifest", MANIFESTS)
def test_each_service_and_claim_of_a_manifest_meets_a_pod_and_each_program_is_scraped(manifest):
    templates = [deployment["spec"]["template"] for deployment in of_kind("Deployment", manifest)]
    for service in of_kind("Service", manifest):
        (pod,) = (
            each["spec"] for each in templates if each["metadata"]["labels"] == service["spec"]["selector"]
        )
        offered = {port["name"] for container in pod["containers"] for port in container["ports"]}
        assert {port["targetPort"] for port in service["spec"]["ports"]} <= offered

    volumes = [volume.get("persistentVolumeClaim") for pod in pods_of(manifest) for volume in pod["volumes"]]
    claims = [claim["metadata"]["name"] for claim in of_kind("PersistentVolumeClaim", manifest)]
    assert [volume["claimName"] for volume in volumes if volume] == claims

    annotations = [each["metadata"].get("annotations") for each in templates + of_kind("Service", manifest)]
    assert [each["prometheus.io/port"] for each in annotations if each] == ["8080", "9101"]


def test_the_image_has_the_newest_python_that_is_tested():
    (tested,) = re.findall(r"for version in (.*);", (ROOT / ".ci/run").read_text())
    assert set(re.findall(r"FROM python:([\d.]+)", DOCKERFILE)) == {tested.split()[-1]}


def test_the_lock_meets_every_requirement_of_the_project():
    pins = dict(re.findall(r"(?m)^(\S+)==(\S+)$", (ROOT / "requirements.lock").read_text()))
    for wanted in map(
        Requirement, PYPROJECT["project"]["dependencies"] + PYPROJECT["build-system"]["requires"]
    ):
        if wanted.marker and not wanted.marker.evaluate({"sys_platform": "linux"}):
            continue
        pin = pins.get(canonicalize_name(wanted.name))
        assert pin and pin in wanted.specifier, f"The lock does not meet {wanted}. Run `make lock`."


def test_the_build_context_is_exactly_what_the_dockerfile_copies():
    copies = map(shlex.split, re.findall(r"(?m)^COPY (?!--from)(.*)", DOCKERFILE))
    copied = {source.rstrip("/") for *sources, _ in copies for source in sources}
    patterns = (ROOT / ".dockerignore").read_text().splitlines()
    assert "*" in patterns
    assert {pattern[1:] for pattern in patterns if pattern.startswith("!")} == copied
    assert [source for source in copied if not (ROOT / source).exists()] == []


@pytest.mark.parametrize("name", SERVICES)
def test_every_path_and_volume_of_a_service_exists(name):
    assert (ROOT / SERVICES[name].get("build", ".") / "Dockerfile").exists()
    for source in mounts_of(SERVICES[name]).values():
        assert (ROOT / source).exists() if source.startswith("./") else source in COMPOSE["volumes"]


def test_the_verifier_and_redis_can_be_reached_by_their_users_alone():
    def neighbours(name):
        networks = set(SERVICES[name]["networks"])
        return {other for other in SERVICES if networks & set(SERVICES[other].get("networks", ()))} - {name}

    assert neighbours("redis") == {"verifier"}
    assert neighbours("verifier") == {"redis", "leaderboard", "prometheus"}
    for name in ("redis", "verifier"):
        assert "ports" not in SERVICES[name]
        assert all(COMPOSE["networks"][network]["internal"] for network in SERVICES[name]["networks"])
    assert all(port.startswith("127.0.0.1:") for each in SERVICES.values() for port in each.get("ports", ()))


def test_every_address_in_the_compose_file_names_a_service():
    text = (ROOT / "docker-compose.yml").read_text() + (ROOT / "deploy/prometheus/prometheus.yml").read_text()
    assert set(re.findall(r'(?://|")([a-z][\w-]*):(\d+)', text)) == {("redis", "6379"), ("verifier", "8080")}


def test_every_deployment_requires_the_seal_that_the_leaderboard_can_give():
    in_pods = [variables_of(container) for container in CONTAINERS if container["name"] == "verifier"]
    for variables in (SERVICES["verifier"]["environment"], *in_pods):
        assert int(variables["VERIFIER_SEAL_WITHIN"]) == SEAL_WITHIN_S


def test_the_pods_run_this_release_confined_and_within_limits():
    for pod in PODS:
        assert pod["securityContext"]["runAsNonRoot"]
        assert not pod["enableServiceLinks"]
    for container in CONTAINERS:
        assert container["image"] == f"replay-verifier:{PYPROJECT['project']['version']}"
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert container["resources"]["limits"].keys() == {"cpu", "memory"}


def test_no_lock_file_names_a_registry():
    assert not re.search(r"://|^-", (ROOT / "requirements.lock").read_text(), re.MULTILINE)
    assert '"resolved"' not in (ROOT / "examples/node-host/package-lock.json").read_text()
