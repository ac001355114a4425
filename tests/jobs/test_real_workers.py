import os
import signal
from pathlib import Path

import pytest

from tests.support.pages import sign_up
from tests.support.programs import wait_until
from tests.support.study import post, write_jsonl

POSTS = 30_000


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="it looks at the processes through Linux's /proc")
def test_a_job_whose_worker_is_killed_is_picked_up_again_and_ctrl_c_stops_everything(instance):
    """FAULTS 28, on this run's broker."""
    rows = [post(n, f"Post number {n}") for n in range(POSTS)]
    instance.run("import_posts", write_jsonl(instance.folder / "first.jsonl", rows[:1]), "--project=k")
    (token,) = instance.tokens("k", "admin", 1)
    # The worker blocks on this pipe, so it is certainly in the middle of the job when it is killed.
    source = instance.folder / "posts.jsonl"
    os.mkfifo(source)
    job = instance.python(
        f"params = {{'path': '{source}', 'name': 'x'}}\n"
        "print(Job.objects.create(project=Project.objects.get(), kind='import_posts', params=params).pk)"
    )
    instance.environment["FIRSTDAY_STALL_SECONDS"] = "4"
    supervisor = instance.up()

    def state():
        return instance.request("GET", f"/api/v1/projects/k/jobs/{job}/", token=token)[1]["state"]

    wait_until(lambda: state() == "running", what="the first attempt")
    write_jsonl(instance.folder / "whole.jsonl", rows).replace(source)
    (worker,) = instance.children(supervisor, "quick")
    worker.kill()
    wait_until(lambda: state() == "done", 120, "the second attempt")
    assert instance.python(f"print(Post.objects.count(), Job.objects.get(pk={job}).attempts)") == f"{POSTS} 2"

    processes = [child.pid for child in instance.children(supervisor, "webapp.child")]
    assert len(processes) > 4
    supervisor.send_signal(signal.SIGINT)
    assert supervisor.wait(30) == 0
    wait_until(lambda: not any(Path(f"/proc/{pid}/exe").exists() for pid in processes), 10, "the end of every process")


@pytest.mark.models
def test_when_a_model_cannot_be_loaded_the_page_says_so(instance, new_page):
    instance.environment["FIRSTDAY_SENTENCE_ENCODER"] = str(instance.folder)
    instance.up("--demo")
    page = sign_up(new_page(), instance.first_link, "lead")
    page.get_by_text("A model could not be downloaded").wait_for(timeout=120_000)
    page.get_by_role("link", name="Start labelling").first.click()
    page.locator("#badges").get_by_text("date order").wait_for()
    page.locator("#item").press("n")
    page.get_by_text("Your answers: 1").wait_for()
