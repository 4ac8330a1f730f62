"""Make the subject of a scene hard to detect, as a child often is."""

from collections.abc import Callable

import numpy as np
from meeting_scenes import Meeting
from play_scenes import ALL, EYES, MOUTH
from scenes import Scene
from worn_things import THINGS

# With the features that stay in view.
HANDICAPS = {
    "a fringe over the eyes": MOUTH,
    "strands of hair": ALL,
    "glasses with glare": MOUTH,
    "a hood": ALL,
    "a mask": EYES,
    "nothing": ALL,
}
SHADE = 0.3  # of the light, on a face that wears nothing


def with_a_faint_subject(
    make: Callable[..., tuple[str, Scene]],
) -> Callable[..., tuple[str, Scene]]:
    """The same scenes, in which the subject wears something or is in the shade."""

    def dressed(seed: int, *cast: object) -> tuple[str, Scene]:
        (kind, scene), rng = make(seed, *cast), np.random.default_rng([seed, 2])
        thing, colour = rng.choice(list(HANDICAPS)), rng.integers(30, 230, 3).tolist()
        for actor in scene.subject if isinstance(scene, Meeting) else scene.actors:
            actor.sprites = [sprite.copy() for sprite in actor.sprites]
            actor.in_view, actor.light = HANDICAPS[thing], SHADE if thing == "nothing" else 1
            for sprite in actor.sprites:
                THINGS[thing](sprite, colour, np.random.default_rng(seed))  # the same hair on each
        return kind, scene

    return dressed
