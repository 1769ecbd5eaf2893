"""Frames to a GIF, or through ffmpeg to an MP4."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.files import format_of, replacing
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.work import Work

FORMATS = (".gif", ".mp4")
FRAMES_PER_SECOND = 10  # GIF delays come in steps of 10 ms
HOLD_FRAMES = 15

Draw = Callable[[int], Array]  # frame number to RGB bytes (rows, columns, 3)


def animation_formats() -> tuple[str, ...]:
    return FORMATS if shutil.which("ffmpeg") else FORMATS[:1]


def check_animation(path: Path) -> None:
    if format_of(path, FORMATS) not in animation_formats():
        raise UserError("An MP4 needs the program ffmpeg, which was not found. Install it, or save a GIF.")


def write_animation(draw: Draw, count: int, path: Path) -> Work[None]:
    check_animation(path)
    with replacing(path) as scratch:
        for done in (_gif if path.suffix.lower() == ".gif" else _mp4)(draw, count, scratch):
            yield Progress(Message("Drawing frame {done} of {count}", done=done + 1, count=count), done / count)
        yield None  # the last moment at which cancelling keeps the earlier file


def _gif(draw: Draw, count: int, path: Path) -> Work[None]:
    from PIL import Image

    # One palette for all frames is several times faster, and does not flicker.
    palette = Image.fromarray(np.concatenate([draw(0), draw(count // 3), draw(count - 1)])).quantize(255)
    frames = []
    for number in range(count):
        frames.append(Image.fromarray(draw(number)).quantize(palette=palette, dither=Image.Dither.NONE))
        yield number
    delays = [1000 // FRAMES_PER_SECOND] * count
    delays[0] *= 6
    delays[-1] = 1000 // FRAMES_PER_SECOND * HOLD_FRAMES
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=delays, loop=0)


def _mp4(draw: Draw, count: int, path: Path) -> Work[None]:
    height, width, _ = draw(0).shape
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{width}x{height}", "-r", str(FRAMES_PER_SECOND), "-i", "-"]
    target = ["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white", "-pix_fmt", "yuv420p", f"file:{path}"]
    command = ["ffmpeg", "-y", "-loglevel", "error", *source, *target]
    # A bundle points LD_LIBRARY_PATH at its own libraries, which are not the ones that ffmpeg was built with.
    own = {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")} if getattr(sys, "frozen", False) else {}
    no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with subprocess.Popen(
        command,
        env=os.environ | own,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        creationflags=no_console,
    ) as ffmpeg:
        assert ffmpeg.stdin
        try:
            for number in range(count):
                frame = draw(number).tobytes()
                for _ in range(HOLD_FRAMES if number == count - 1 else 1):
                    ffmpeg.stdin.write(frame)
                yield number
        except OSError:  # on Windows a closed pipe is no BrokenPipeError
            pass  # ffmpeg has ended, and says why below
        complaint = ffmpeg.communicate()[1]
    if ffmpeg.returncode:
        raise UserError("ffmpeg could not write the video: {cause}", cause=complaint.decode(errors="replace")[-300:])
