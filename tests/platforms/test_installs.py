"""An author's install: one command, with no clone and no make."""

import pytest

from tests.platforms.wine import UV
from tests.shipping.commands import NO_COMPILER, fresh_clone, run


def test_uv_installs_both_commands_from_git(clone, tmp_path):
    places = {"UV_TOOL_DIR": tmp_path / "tools", "UV_TOOL_BIN_DIR": tmp_path / "bin"}
    run(*UV, "tool", "install", f"git+file://{clone}", cwd=tmp_path, **places, **NO_COMPILER)
    run("bin/verifier", "new", "games/flood", cwd=tmp_path)
    run("bin/verifier", "check", "--rounds", "2", "games/flood", cwd=tmp_path)
    assert "serve" in run("bin/leaderboard", "--help", cwd=tmp_path)


@pytest.mark.parametrize("platform", ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"])
def test_no_dependency_needs_a_compiler(clone, platform):
    target = ("--python-platform", platform, "--python-version", "3.13", "--only-binary", ":all:")
    pins = run(UV[0], "pip", "compile", *target, "pyproject.toml", cwd=clone, MACOSX_DEPLOYMENT_TARGET=14)
    assert ("uvloop==" in pins) == ("darwin" in platform)


def test_a_checkout_with_windows_settings_keeps_its_line_ends(tmp_path):
    original = fresh_clone(tmp_path / "original")
    run("git", "clone", "--quiet", "--config", "core.autocrlf=true", original, tmp_path / "copy")
    assert "w/crlf" not in run("git", "ls-files", "--eol", cwd=tmp_path / "copy")
