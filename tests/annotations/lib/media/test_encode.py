import io

import av
import pytest
from PIL import Image

from annotations.lib.media import encode
from annotations.lib.media.read import inspect
from tests.data import DATA, needs_data
from tests.media import frames, gif, saved


def test_video_plays_on_phones_with_the_gifs_own_timing(read):
    content = encode.video(read(saved(frames(4), duration=[50, 0, 1500, 700])))
    assert content.index(b"moov") < content.index(b"mdat")
    with av.open(io.BytesIO(content)) as video:
        (stream,) = video.streams
        assert (stream.codec_context.name, stream.format.name) == ("h264", "yuv420p")
        assert [round(frame.time * 1000) for frame in video.decode()] == [0, 50, 150, 1650]
        assert video.duration == 2_350_000


@pytest.mark.parametrize(
    ("size", "shown"), [((33, 25), (32, 24)), ((1, 1), (2, 2)), ((1281, 721), (640, 360))]
)
def test_a_gif_and_its_frame_are_shown_at_one_size(read, size, shown):
    media = read(gif(size=size))
    video, still = read(encode.video(media)), read(encode.jpeg(media.frame(2)))
    assert (video.width, video.height) == (still.width, still.height) == shown
    assert video.frame(2).getpixel((0, 0)) == pytest.approx((40, 0, 200), abs=8)


def test_transparency_turns_white(read):
    images = [Image.new("RGBA", (32, 32)) for _ in range(2)]
    images[1].paste("red", (24, 24, 32, 32))
    video = read(encode.video(read(saved(images, disposal=2))))
    assert min(video.frame(1).getpixel((2, 2))) > 245


def test_a_workers_copy_drops_the_metadata(read):
    exif = Image.Exif()
    exif[0x013B] = "A. Photographer"
    photo = read(saved(frames(1), "JPEG", exif=exif, comment="A. Photographer"))
    assert b"Photographer" not in encode.jpeg(photo.frame(0))


@needs_data
def test_videos_weigh_under_a_twentieth_of_real_gifs():
    paths = sorted((DATA / "gifs").glob("*.gif"))[::3]
    weight = sum(len(encode.video(inspect(path))) for path in paths)
    assert weight < 0.05 * sum(path.stat().st_size for path in paths)
