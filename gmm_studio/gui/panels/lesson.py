"""The lesson's text and buttons, beside the plot."""

from functools import partial

from PySide6.QtWidgets import QFrame

from gmm_studio.gui import widgets
from gmm_studio.gui.session.lessons import LessonPlayer, end_lesson
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import button, column, plain_text, row
from gmm_studio.messages import tr


class LessonBar(QFrame):
    """Hidden unless a lesson is on."""

    def __init__(self, session: Session, lesson_player: LessonPlayer) -> None:
        super().__init__()
        self.lesson_player = lesson_player
        self.setProperty("kind", "lesson")
        self.setProperty("manual", "learning")
        self.title = plain_text(kind="faint", wrap=True)
        self.text = plain_text(wrap=True)
        self.task = plain_text(kind="heading", wrap=True)
        self.back = button(tr("Back"), tr("The step before"), lambda: lesson_player.go(lesson_player.place - 1))
        self.solve = button(tr("Show me"), tr("Do the task for me"), lesson_player.solve)
        self.next = button(tr("Next"), tr("The next step"), lambda: lesson_player.go(lesson_player.place + 1))
        self.leave = widgets.tool(
            "close",
            tr("Leave the lesson"),
            tr("Leave the lesson, and go back to your own work"),
            partial(end_lesson, session),
        )
        head = row(self.title, self.leave, grow=self.title, spacing=2)
        self.setLayout(column(head, self.text, self.task, self.solve, row(self.back, self.next, spacing=4), margin=7))
        session.changed.connect(self.refresh)
        session.player.toggled.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        lesson_player = self.lesson_player
        lesson = self.lesson_player.lesson
        self.setVisible(lesson is not None)
        if lesson:
            count = len(lesson.steps)
            solved = lesson_player.solved
            self.title.setText(f"{tr(lesson.title)} · {lesson_player.place + 1}/{count}")
            step = lesson_player.step
            self.text.setText(step.text if step.stop else tr(step.text))
            self.task.setVisible(not step.stop)
            self.solve.setVisible(not step.stop)
            self.task.setText(f"{'✓' if solved else '▸'} {tr(lesson_player.step.task)}")
            self.back.setEnabled(lesson_player.place > 0)
            self.solve.setEnabled(not solved)
            self.next.setText(tr("Next") if lesson_player.place < count - 1 else tr("Finish"))
