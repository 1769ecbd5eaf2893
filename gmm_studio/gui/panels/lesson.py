"""The lesson's text and buttons, beside the plot."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSlider

from gmm_studio.gui import widgets
from gmm_studio.gui.session.lessons import LessonPlayer, end_lesson
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import Chooser, button, column, described, plain_text, row, set_quietly, show_text
from gmm_studio.messages import tr
from gmm_studio.study.teaching.tour import PROMPTS


class LessonBar(QFrame):
    """Hidden unless a lesson is on."""

    def __init__(self, session: Session, lesson_player: LessonPlayer) -> None:
        super().__init__()
        self.session = session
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
        self.prompt = plain_text(kind="heading", wrap=True)
        self.options = Chooser(tr("Your guess"), tr("What do you expect?"), self._guess)
        self.slider = described(QSlider(Qt.Orientation.Horizontal), tr("Your guess"), tr("What do you expect?"))
        self.slider.setMaximum(100)
        self.slider.valueChanged.connect(lambda value: self._guess(value / 100))
        self.gap = plain_text(wrap=True)
        self.onwards = button(tr("Next lesson"), tr("Finish this lesson, and begin the next"), self._go_on, "primary")
        buttons = row(self.back, self.next, spacing=4)  # above the text, so that they stay put
        guessing = self.prompt, self.options, self.slider
        self.setLayout(
            column(head, buttons, self.text, *guessing, self.task, self.gap, self.solve, self.onwards, margin=7)
        )
        session.changed.connect(self.refresh)
        session.player.toggled.connect(self.refresh)
        self.refresh()

    def _guess(self, value: float | None) -> None:
        if (guess := self.session.interaction.guess) and not guess.is_revealed:
            self.session.viewing.interact(guess=replace(guess, value=value))

    def _go_on(self) -> None:
        if following := self.lesson_player.following:
            self.lesson_player.begin(following)

    def _show_guess(self) -> None:
        guess = self.session.interaction.guess
        kind = guess and guess.kind
        prompt = tr(PROMPTS[guess.kind]) if guess else ""
        if guess and kind == "responsibility":
            set_quietly(self.slider, 50 if guess.value is None else round(100 * guess.value))
            prompt += "" if guess.value is None else f" {guess.value:.0%}"
        if guess and kind == "choice":
            self.options.offer([(None, "…"), *enumerate(map(tr, guess.options))])
            self.options.pick(guess.value)
        show_text(self.prompt, prompt)
        show_text(self.gap, self.lesson_player.gap)
        for control, own in ((self.slider, "responsibility"), (self.options, "choice")):
            control.setVisible(kind == own)
            control.setEnabled(bool(guess and not guess.is_revealed))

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
            self.onwards.setVisible(lesson_player.place == count - 1 and lesson_player.following is not None)
            self._show_guess()
