"""Thumbnails of tracks. They are made in memory and stored nowhere."""

from threading import Lock

import av
import cv2
import numpy as np

from disguise.annotation.app.session import Detected
from disguise.annotation.proxy import proxy_ticks
from disguise.annotation.tracks import Track
from disguise.boxes import interpolate
from disguise.models.crops import box_matrix
from disguise.tracking.appearance import THUMBNAIL_SIDE
from disguise.tracking.chains import spans

CONTEXT = 1.4  # box sizes across a thumbnail


class Thumbnails:
    def __init__(self, session: Detected) -> None:
        self._session = session
        self._ticks = proxy_ticks(session.index)
        self._spans = spans(session.chains).tolist()
        # Opening an hour's proxy costs more than many thumbnails do.
        self._proxy = av.open(session.proxy)
        self._lock = Lock()

    def jpeg(self, track: Track, frame: int | None) -> bytes:
        """The face in one frame, or by default a picture that stands for the whole track."""
        is_whole = track.chain >= 0 and self._spans[track.chain] == [track.first, track.last]
        if frame is None and is_whole:
            image = self._session.appearance.thumbnails[track.chain]
        else:
            middle = (track.first + track.last) // 2
            image = self._cut(track, middle if frame is None else frame)
        return cv2.imencode(".jpg", image)[1].tobytes()

    def _cut(self, track: Track, frame: int) -> np.ndarray:
        frame = min(max(frame, track.first), track.last)
        tick, index = int(self._ticks[frame]), self._session.index
        with self._lock:
            stream = self._proxy.streams.video[0]
            self._proxy.seek(tick, stream=stream)
            decoded = next(each for each in self._proxy.decode(stream) if each.pts == tick)
            image = decoded.to_ndarray(format="bgr24")
        keys = np.array(track.face.boxes)
        box = interpolate(np.array(frame), keys[:, 0], keys[:, 1:])
        scale = np.tile([decoded.width / index.width, decoded.height / index.height], 2)
        matrix = box_matrix(box * scale, 0, CONTEXT, THUMBNAIL_SIDE)
        return cv2.warpAffine(image, matrix, (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
