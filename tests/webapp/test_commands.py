import socket
import stat
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.support.instance import ROOT


def test_commands_refuse_bad_input_plainly_on_a_new_home(instance):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, message in [
            (["analyze", "--project", "none"], "There is no project 'none'"),
            (["up", "--port", taken.getsockname()[1]], "Try another --port"),
        ]:
            done = instance.run(*arguments, check=False)
            assert (done.returncode, done.stdout) == (1, "")
            assert message in done.stderr
            assert "Traceback" not in done.stderr
    assert stat.S_IMODE((instance.folder / "home" / "secret-key").stat().st_mode) == 0o600


def test_a_wheel_runs_the_demo_outside_the_checkout(instance):
    folder = instance.folder
    subprocess.run([sys.executable, "-m", "build", "-q", "--wheel", "--no-isolation", "-o", folder, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    python = folder / "venv" / "bin" / "python"
    install = ["install", "-q", "--no-deps", "--no-index", "--no-compile", *folder.glob("*.whl")]
    subprocess.run([sys.executable, "-m", "pip", "--python", python, *install], check=True)
    # The dependencies are borrowed. A path added this way does not bring along the link to the checkout.
    (next((folder / "venv").glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    instance.program = [str(python.with_name("firstday"))]
    assert Path(instance.python("import annotation; print(annotation.__file__)")).is_relative_to(folder)
    instance.up("--demo")
    (token,) = instance.tokens("demo", "admin", 1)
    status, report = instance.request("GET", "/api/v1/projects/demo/campaigns/1/report/", token=token)
    assert (status, type(report["fleiss_kappa"]["value"])) == (200, float)
    assert instance.request("HEAD", "/static/js/workbench/main.js")[0] == 200
    assert instance.request("HEAD", "/login/")[0] == 200


def test_the_help_says_what_each_of_our_commands_does(instance):
    overview = instance.run("--help").stdout
    assert "Write the whole instance" in overview
    assert "sqlflush" not in overview
