"""The lesson's text and buttons, above the plot."""

from PySide6.QtWidgets import QFrame

from gmm_studio.gui import widgets
from gmm_studio.gui.session.teacher import Teacher
from gmm_studio.gui.widgets import button, column, label, row
from gmm_studio.messages import tr


class LessonBar(QFrame):
    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self.teacher = teacher
        self.setProperty("kind", "lesson")
        self.setProperty("manual", "learning")
        self.title, self.text, self.task = (
            label(kind="faint", wrap=True),
            label(wrap=True),
            label(kind="heading", wrap=True),
        )
        self.back = button(tr("Back"), tr("The step before"), lambda: teacher.go(teacher.place - 1))
        self.solve = button(tr("Show me"), tr("Do the task for me"), teacher.solve)
        self.next = button(tr("Next"), tr("The next step"), lambda: teacher.go(teacher.place + 1))
        self.leave = widgets.tool(
            "close", tr("Leave the lesson"), tr("Leave the lesson, and go back to your own work"), teacher.leave
        )
        head = row(self.title, self.back, self.solve, self.next, self.leave, grow=self.title, spacing=4)
        self.setLayout(column(head, self.text, self.task, margin=7, spacing=3))
        teacher.session.changed.connect(self.refresh)
        teacher.session.player.toggled.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        teacher, lesson = self.teacher, self.teacher.lesson
        self.setVisible(lesson is not None)
        if lesson:
            count, solved = len(lesson.steps), teacher.solved
            self.title.setText(f"{tr(lesson.title)} · {teacher.place + 1}/{count}")
            self.text.setText(tr(teacher.step.text))
            self.task.setText(f"{'✓' if solved else '▸'} {tr(teacher.step.task)}")
            self.back.setEnabled(teacher.place > 0)
            self.solve.setEnabled(not solved)
            self.next.setText(tr("Next") if teacher.place < count - 1 else tr("Finish"))
