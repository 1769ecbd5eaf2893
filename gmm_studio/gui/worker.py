"""Long work on a QThread, one job at a time in each lane."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from gmm_studio.messages import Progress, UserError
from gmm_studio.work import Work

PROGRESS_INTERVAL = 0.05
TURN = 0.015  # how long a job of short steps runs before it lets the window catch up
LONGEST_REST = 0.05


class Worker(QThread):
    """Drains one generator. Every signal carries the job's number."""

    stepped = Signal(int, object)
    returned = Signal(int, object)
    raised = Signal(int, object)
    interrupted = Signal(int)
    resting = Signal()

    def __init__(self, number: int, work: Work[Any]) -> None:
        super().__init__()
        self.number = number
        self._work = work
        self._caught_up = threading.Event()
        self.resting.connect(self._wake)

    def _wake(self) -> None:
        """Runs on the window's thread, once it has dealt with what was waiting."""
        self._caught_up.set()

    def _rest(self) -> None:
        """Small numpy calls drop the GIL and take it back too quickly for the window ever to get it."""
        self._caught_up.clear()
        self.resting.emit()
        self._caught_up.wait(LONGEST_REST)

    def run(self) -> None:
        due = used = 0.0
        try:
            while not self.isInterruptionRequested():
                if used > TURN:
                    self._rest()
                    used = 0
                began = time.perf_counter()
                item = next(self._work)
                if (took := time.perf_counter() - began) < TURN:  # long steps work on large arrays, without the GIL
                    used += took
                if isinstance(item, Progress):
                    if time.monotonic() < due:
                        continue
                    due = time.monotonic() + PROGRESS_INTERVAL
                if item is not None:
                    self.stepped.emit(self.number, item)
            self._work.close()
            self.interrupted.emit(self.number)
        except StopIteration as end:
            self.returned.emit(self.number, end.value)
        except BaseException as error:  # a panic in a Rust library is not an Exception
            self.raised.emit(self.number, error)


@dataclass(frozen=True)
class Job:
    """Work, and what to do on the window's thread as it goes, ends, fails or is stopped."""

    work: Work[Any]
    done: Callable[[Any], object] | None = None
    step: Callable[[Any], object] | None = None
    failed: Callable[[UserError], object] | None = None
    stopped: Callable[[], object] | None = None
    stoppable: bool = True
    name: str = ""


class Lane(QObject):
    """One job at a time. What a cancelled job still sends is dropped."""

    changed = Signal()  # it became busy or idle
    progressed = Signal()
    refused = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.progress: Progress | None = None
        self._number = 0
        self._job: Job | None = None
        self._waiting: list[Job] = []
        self._workers: list[Worker] = []  # dropping a running QThread would abort the process

    @property
    def busy(self) -> bool:
        return self._job is not None

    def has(self, name: str) -> bool:
        """Whether a job of this name is running or waiting."""
        return any(job and job.name == name for job in (self._job, *self._waiting))

    def start(self, job: Job) -> None:
        """In place of the job that is running."""
        self._drop()
        self._job = job
        worker = Worker(self._number, job.work)
        worker.stepped.connect(self._stepped)
        worker.returned.connect(self._returned)
        worker.raised.connect(self._raised)
        worker.interrupted.connect(self._interrupted)
        worker.finished.connect(self._release)
        self._workers.append(worker)
        worker.start()
        self.changed.emit()

    def enqueue(self, job: Job) -> None:
        """After the jobs that are here already."""
        if self.busy:
            self._waiting.append(job)
            self.changed.emit()
        else:
            self.start(job)

    def stop(self) -> None:
        """For the user's Stop: the job ends now, and has its say in what is kept."""
        if self._job and self._job.stoppable:
            job = self._drop()
            if job and job.stopped:
                job.stopped()
            self._go_on()

    def interrupt(self) -> None:
        """Asks the job to end, but still hears if it had finished first. A file that was replaced must be reported."""
        for worker in self._workers:
            worker.requestInterruption()

    def cancel(self) -> None:
        self._waiting.clear()
        if self._drop():
            self.changed.emit()

    def close(self) -> None:
        self._waiting.clear()
        self._drop()
        for worker in self._workers:
            worker.wait()
        self._workers.clear()

    def _drop(self) -> Job | None:
        job = self._job
        self._job = None
        self.progress = None
        self._number += 1
        self.interrupt()
        return job

    def _go_on(self) -> None:
        if self._waiting and not self.busy:
            self.start(self._waiting.pop(0))
        else:
            self.changed.emit()

    def _release(self) -> None:
        for worker in [worker for worker in self._workers if worker.isFinished() or not worker.isRunning()]:
            worker.wait()
            self._workers.remove(worker)

    def _ended(self, number: int) -> Job | None:
        """The job that this is the end of, unless it has been cancelled since."""
        return self._drop() if number == self._number else None

    def _stepped(self, number: int, item: object) -> None:
        if number != self._number or not self._job:
            return
        if isinstance(item, Progress):
            self.progress = item
            self.progressed.emit()
        elif self._job.step:
            self._job.step(item)

    def _interrupted(self, number: int) -> None:
        if self._ended(number):
            self._go_on()

    def _returned(self, number: int, result: object) -> None:
        if job := self._ended(number):
            if job.done:
                job.done(result)
            self._go_on()

    def _raised(self, number: int, error: BaseException) -> None:
        if not (job := self._ended(number)):
            return
        if isinstance(error, MemoryError):
            error = UserError("There is not enough memory for this.")
        if isinstance(error, UserError):
            (job.failed or self.refused.emit)(error)
        self._go_on()
        if not isinstance(error, UserError):
            raise error


def work_of(function: Callable[[], Any], progress: Progress | None = None) -> Work[Any]:
    """A plain function as work."""
    yield progress
    return function()
