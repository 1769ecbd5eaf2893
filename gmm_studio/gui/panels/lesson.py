"""The lesson's text and buttons, over the parameters."""

from dataclasses import replace
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QRadioButton, QSlider

from gmm_studio.gui import widgets
from gmm_studio.gui.session.lessons import LessonPlayer, end_lesson
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import button, column, described, plain_text, row, set_quietly, show_text
from gmm_studio.messages import tr
from gmm_studio.study.teaching.tour import PROMPTS

LINES = 19
MOST_OPTIONS = 3


class LessonBar(QFrame):
    """Hidden unless a lesson is on."""

    def __init__(self, session: Session, lesson_player: LessonPlayer) -> None:
        super().__init__()
        self.session = session
        self.lesson_player = lesson_player
        self.setProperty("kind", "lesson")
        self.setProperty("manual", "learning")
        self.title = plain_text(kind="heading", wrap=True)
        self.text = plain_text(kind="prose", wrap=True)
        self.task = plain_text(kind="task", wrap=True)
        self.back = button(tr("Back"), tr("The step before"), lambda: lesson_player.go(lesson_player.place - 1))
        self.solve = button(tr("Show me"), tr("Do the task for me"), lesson_player.solve)
        self.next = button(tr("Next"), tr("The next step"), lambda: lesson_player.go(lesson_player.place + 1))
        self.leave = widgets.tool(
            "close",
            tr("Leave the lesson"),
            tr("Leave the lesson, and go back to your own work"),
            partial(end_lesson, session),
        )
        self.prompt = plain_text(kind="task", wrap=True)
        self.options = [
            described(QRadioButton(), tr("Your guess"), tr("What do you expect?")) for _ in range(MOST_OPTIONS)
        ]
        for place, option in enumerate(self.options):
            option.setAutoExclusive(False)  # or none could be unticked for the next question
            option.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            option.clicked.connect(lambda _, place=place: self._guess(place))
        self.slider = described(QSlider(Qt.Orientation.Horizontal), tr("Your guess"), tr("What do you expect?"))
        self.slider.setMaximum(100)
        self.slider.valueChanged.connect(lambda value: self._guess(value / 100))
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the arrow keys stay with the playback
        self.gap = plain_text(kind="outcome", wrap=True)
        self.onwards = button(tr("Next lesson"), tr("Finish this lesson, and begin the next"), self._go_on)
        words = column(self.text, self.prompt, *self.options, self.slider, self.task, self.gap, None, spacing=6)
        self.words = widgets.scrolling(widgets.boxed(words))
        head = row(self.title, self.leave, grow=self.title)
        buttons = row(self.solve, self.onwards, None, self.back, self.next, spacing=4)
        self.setLayout(column(head, self.words, buttons, grow=self.words, margin=9, spacing=4))
        # The same for every step, so that neither its buttons nor those under it ever move.
        self.setFixedHeight(LINES * self.fontMetrics().height())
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
        prompt = tr(guess.question or PROMPTS[guess.kind]) if guess else ""
        is_open = bool(guess and not guess.is_revealed)
        if guess and kind == "responsibility":
            set_quietly(self.slider, 50 if guess.value is None else round(100 * guess.value))
            prompt += "" if guess.value is None else f" {guess.value:.0%}"
        for place, (option, text) in enumerate(zip_longest(self.options, guess.options if guess else ())):
            option.setVisible(bool(text))
            option.setText(tr(text or ""))
            option.setChecked(bool(guess and guess.value == place))
            option.setEnabled(is_open)
        self.slider.setVisible(kind == "responsibility")
        self.slider.setEnabled(is_open)
        show_text(self.prompt, prompt)
        show_text(self.gap, self.lesson_player.gap)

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
            widgets.set_kind(self.next, "onward" if solved else "")
            self.next.setText(tr("Next") if lesson_player.place < count - 1 else tr("Finish"))
            self.onwards.setVisible(lesson_player.place == count - 1 and lesson_player.following is not None)
            self._show_guess()
