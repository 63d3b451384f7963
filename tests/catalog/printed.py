import subprocess

from tests.conftest import BUILD


def printed(dialect, *paths, types=False, cwd=None):
    """The catalog of these schema paths, as print_catalog.cpp shows it."""
    command = [BUILD / "tests/catalog/print_catalog", *(["--types"] if types else []), dialect, *paths]
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True, check=True, timeout=60).stdout
