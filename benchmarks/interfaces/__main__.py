from benchmarks.rig.installed import prefer_installed

prefer_installed()

from benchmarks.interfaces.cli import main  # noqa: E402

main(prog_name="python -m benchmarks.interfaces")
