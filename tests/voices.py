"""Made-up recordings, and workers who send them."""

import io
import json
import os
import subprocess
import sys
import wave
from itertools import count

import av
import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.actions.work import leases, submitting
from annotations.kinds.task_form import TaskForm
from annotations.lib.media.sound import RATE
from annotations.registry import KINDS
from annotations.views import pages
from tests import builders

_turn = count()
# To note down an audio file's path, `datasets` imports torchcodec, which needs PyTorch and FFmpeg.
# The tests only want the paths, and decode the files themselves.
LOAD = """
import json, sys, datasets
datasets.Audio.encode_example = lambda self, path: {"bytes": None, "path": path}
found = []
for folder in sys.argv[1:]:
    splits = datasets.load_dataset(folder).cast_column("audio", datasets.Audio(decode=False))
    found.append({split: rows.to_list() for split, rows in splits.items()})
print(json.dumps(found))
"""


def samples(seconds=1.2, loudness=0.3):
    """A hum that swells like syllables, different each time."""
    time = np.arange(int(seconds * RATE)) / RATE
    hum = np.sin(2 * np.pi * (150 + next(_turn) / 7) * time) * np.sin(2 * np.pi * 2 * time) ** 2
    return (loudness * hum).astype("float32")


def wav(sound=None):
    file = io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((1, 2, RATE, 0, "NONE", ""))
        out.writeframes(((samples() if sound is None else sound) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def encoded(sound, format, codec, **tags):
    file = io.BytesIO()
    with av.open(file, "w", format) as out:
        out.metadata.update(tags)
        stream = out.add_stream(codec, RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(sound[None], "flt", "mono")
        frame.rate, frame.pts = RATE, 0
        out.mux(stream.encode(frame) + stream.encode(None))
    return file.getvalue()


def upload(content=None):
    return SimpleUploadedFile("recording", wav() if content is None else content)


def complete(campaign, who=None, contents=None):
    assignment = leases.take(campaign, who or builders.worker())
    slots = KINDS[campaign.kind].slots(assignment.task, assignment.layout)
    given = contents or [None] * len(slots)
    files = {f"recording-{n}": upload(content) for n, content in enumerate(given, 1)}
    form = TaskForm(campaign, slots, {}, files, assignment)
    assert pages.is_valid(form, campaign), form.errors
    submitting.submit(assignment, form.answers())
    return assignment


def fill(campaign):
    return [complete(campaign) for _ in range(builders.open_places(campaign))]


def load(home, *folders):
    """Each folder as `datasets` loads it: its rows, by split."""
    offline = {"HF_HOME": str(home), "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
    command = [sys.executable, "-c", LOAD, *folders]
    return json.loads(subprocess.check_output(command, env=os.environ | offline))
