import threading

from core.results import InputError
from tests.gui.kit import PATIENCE


def test_work_runs_on_a_worker_and_its_outcome_arrives_on_the_gui_thread(jobs, settle):
    seen = []
    jobs.start(
        "a", lambda _: threading.current_thread(), lambda worker: seen.extend([worker, threading.current_thread()])
    )
    settle()
    assert [thread is threading.main_thread() for thread in seen] == [False, True]


def test_a_cancelled_job_is_never_heard_from_again(jobs, settle):
    release, seen = threading.Event(), []
    jobs.start("a", lambda _: release.wait(PATIENCE), seen.append, cancelled=lambda: seen.append("cancelled"))
    jobs.start("a", lambda _: "second", seen.append)
    release.set()
    settle()
    assert seen == ["cancelled", "second"]


def test_bad_input_is_a_refusal_and_a_fault_is_raised(qtbot, jobs, settle):
    def refuse(progress):
        raise InputError.of("No rows.")

    seen = []
    jobs.start("a", refuse, seen.append, failed=seen.extend)
    settle()
    with qtbot.captureExceptions() as raised:
        jobs.start("b", lambda _: 1 / 0, seen.append, failed=seen.extend)
        settle()
    assert [problem.cause for problem in seen] == ["No rows.", "Whichway met an unexpected error."]
    assert raised[0][0] is ZeroDivisionError


def test_later_jobs_wait_for_one_that_runs_alone(qtbot, jobs, settle):
    release, order = threading.Event(), []
    jobs.start("a", lambda _: release.wait(PATIENCE) and order.append("first"), id, alone=True)
    jobs.start("b", lambda _: order.append("second"), id)
    qtbot.wait(30)
    release.set()
    settle()
    assert order == ["first", "second"]


def test_shutting_down_can_give_up_on_work_that_never_checks(jobs):
    begun, release = threading.Event(), threading.Event()
    jobs.start("a", lambda progress: (begun.set(), release.wait(PATIENCE)), id)
    begun.wait(PATIENCE)
    assert not jobs.shut_down(0.01)
    release.set()
    assert jobs.shut_down()
