"""The examples that do a job, run as their users would, on files made from the demo's portrait."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2
import freckle
import numpy as np
import pytest

import drowsiness
import video

ROOT = Path(__file__).parents[2]
PORTRAIT = ROOT / "io/demo/eileen_collins.jpg"


def run(example: str, *arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, ROOT / "examples" / example, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True)


def frames_of(file: Path) -> list[video.Frame]:
    return [frame for _, frame in video.read_file(str(file))]


@pytest.fixture(scope="module")
def clip(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """With sound, at ten frames a second: a face that leans over for 1 s, then 2.5 s of black."""
    file = tmp_path_factory.mktemp("clip") / "my clip.mp4"
    subprocess.run([*video.FFMPEG, "-framerate", "10", "-loop", "1", "-t", "1", "-i", PORTRAIT,
                    "-f", "lavfi", "-i", "sine=duration=3.5", "-pix_fmt", "yuv420p", "-vf",
                    "scale=320:320,rotate=t/3,tpad=stop_duration=2.5", file], check=True)
    return file


def test_blur_hides_the_face_from_its_first_frame_and_keeps_the_rest(clip: Path,
                                                                     tmp_path: Path) -> None:
    assert run("blur.py", clip, tmp_path / "out.mp4").returncode == 0
    before, after = frames_of(clip), frames_of(tmp_path / "out.mp4")
    assert len(after) == len(before) == 35
    for sharp, blurred in zip(before[:10], after):
        face = freckle.Predictor().find(sharp)[0]
        detail = [cv2.Laplacian(face.aligned_crop(frame, 32)[12:28, 8:24], cv2.CV_32F).std()
                  for frame in (sharp, blurred)]
        assert detail[1] < detail[0] / 4
        assert np.median(cv2.absdiff(sharp, blurred)) < 8
    sound = [*video.FFMPEG, "-i", tmp_path / "out.mp4", "-map", "0:a", "-f", "null", "-"]
    assert subprocess.run(sound).returncode == 0


def test_an_example_does_not_replace_a_file(clip: Path) -> None:
    original = clip.read_bytes()
    assert run("blur.py", clip, clip).returncode != 0
    assert clip.read_bytes() == original


def test_the_glasses_stay_over_the_eyes_of_a_leaning_head(clip: Path, tmp_path: Path) -> None:
    assert run("glasses.py", clip, tmp_path / "out.mp4").returncode == 0
    for bare, worn in list(zip(frames_of(clip), frames_of(tmp_path / "out.mp4")))[3:10]:
        face = freckle.Predictor().find(bare)[0]
        light = face.aligned_crop(worn).sum(axis=2) / face.aligned_crop(bare).sum(axis=2).clip(1)
        for eye in light[46:58, 30:46], light[46:58, 66:82]:
            assert eye.mean() == pytest.approx(0.4, abs=0.1)
        assert light[80:100, 40:72].mean() == pytest.approx(1, abs=0.1)  # The mouth.


def test_crops_of_a_tilted_and_a_larger_photograph_are_alike(tmp_path: Path) -> None:
    portrait = cv2.resize(cv2.imread(str(PORTRAIT)), (400, 400), interpolation=cv2.INTER_AREA)
    tilted = cv2.warpAffine(portrait, cv2.getRotationMatrix2D((200, 200), 20, 0.7), (400, 400))
    (tmp_path / "in/eileen").mkdir(parents=True)
    cv2.imwrite(str(tmp_path / "in/eileen/a.jpg"), portrait)
    cv2.imwrite(str(tmp_path / "in/eileen/a.png"), tilted)
    (tmp_path / "in/notes.txt").write_text("no image")
    (tmp_path / "in/empty.jpg").touch()

    assert run("crops.py", tmp_path / "in", tmp_path / "out").stdout.startswith("2 crops")
    first, second = (cv2.imread(str(tmp_path / f"out/eileen/a.{kind}-1.png"))
                     for kind in ("jpg", "png"))
    assert first.shape == (112, 112, 3)
    assert np.corrcoef(first.ravel(), second.ravel())[0, 1] > 0.9


def test_the_monitor_sees_an_alert_face_leave(clip: Path) -> None:
    if not freckle.Predictor().find(cv2.imread(str(PORTRAIT)))[0].expression:
        pytest.skip("the built-in model gives no expression")
    [line] = run("drowsiness.py", clip).stdout.splitlines()
    assert line.endswith(" s: no face")
    assert 1 <= float(line.split()[0]) <= 1.4


def made_up_face(blink: float = 0, jaw: float = 0, yaw: float = 0, gaze: float = 0) -> Any:
    """As a camera that is mounted 40 degrees to one side sees it."""
    return SimpleNamespace(
        expression={"eyeBlinkLeft": blink, "eyeBlinkRight": blink, "jawOpen": jaw},
        pose=SimpleNamespace(yaw=40 + yaw, pitch=0), gaze=freckle.Gaze(gaze, 0))


@pytest.mark.parametrize("change, seconds, expected", [
    ({"blink": 0.9}, 0.2, ["blink"]),
    ({"blink": 0.9}, 2, ["eyes shut"]),
    ({"jaw": 0.8}, 0.5, []),
    ({"jaw": 0.8}, 3, ["yawn"]),
    ({"yaw": -40}, 1, []),
    ({"yaw": -40}, 3, ["looking away"]),
    ({"yaw": 30, "gaze": -30}, 3, []),
])
def test_the_monitor_reports_each_event_once(change: dict[str, float], seconds: float,
                                             expected: list[str]) -> None:
    faces = [(n / 10, made_up_face(**change) if 5 <= n / 10 < 5 + seconds else made_up_face())
             for n in range(100)]
    assert list(drowsiness.events(faces)) == [(5, event) for event in expected]
