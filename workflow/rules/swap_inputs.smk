# The inputs and params of the autoencoder's rules.

from disguise.files import digest
from disguise.methods.autoencoder.recipe import Recipe
from disguise.methods.autoencoder.training_list import TrainingList, list_origin

AUTOENCODER = SETTINGS.autoencoder
RECIPE = json.dumps(vars(Recipe.of(AUTOENCODER.model_dump())))
PRETRAIN_FACES = AUTOENCODER.pretrain_faces and Path(AUTOENCODER.pretrain_faces).expanduser()
# A small network gains little from a second thread; two sessions side by side gain more.
TRAINING_THREADS, TRAINING_MB = (1, 1500) if AUTOENCODER.light else (4, 12000)
# A job that runs out of time is resumed by its retry.
TRAINING_MINUTES = AUTOENCODER.steps // 300 if AUTOENCODER.light else 240
PRETRAIN_LIMIT, FACE_MB = AUTOENCODER.pretrain_max_faces, 3 * AUTOENCODER.resolution**2 / 10**6
FACE_SET_MB = 1500 + round(4 * AUTOENCODER.max_faces * FACE_MB)
PRETRAINING_SET_MB = 1500 + round(2 * PRETRAIN_LIMIT * FACE_MB)
PRETRAINING_MB = TRAINING_MB + round(PRETRAIN_LIMIT * FACE_MB)


def character_of(wildcards):
    session = SESSIONS[wildcards.session]
    if session.character is None:
        stop(f"{session.row}: the method autoencoder needs a `character`. Fill in that column.")
    return session.character


def character_clip(wildcards):
    return fetched(character_of(wildcards))


def character_path(wildcards):
    return argument(character_of(wildcards))


def character_digest(wildcards):
    return content_digest(character_of(wildcards))


def training_list_origin(wildcards):
    """Stays the same for as long as the stored list is true, whatever else was corrected."""
    path = Path(paths.TRAINING_LIST.format(session=wildcards.session))
    video = video_digest(wildcards)
    # Without defaults, so that a release that adds a key costs nobody a training.
    chosen = SETTINGS.model_dump(include={"detection", "chains"}, exclude_defaults=True)
    proposal = digest(chosen, reference_digest(wildcards))
    return json.dumps(list_origin(path, annotation_of(wildcards.session), video, proposal))


def training_list_inputs(wildcards):
    """Detecting again costs no training while the stored list is still true."""
    path = Path(paths.TRAINING_LIST.format(session=wildcards.session))
    origin = json.loads(training_list_origin(wildcards))
    mark = ancient if path.is_file() and TrainingList.load(path).origin == origin else str
    patterns = {"index_file": paths.INDEX, "chains": paths.CHAINS, "proposal": paths.PROPOSAL}
    return {name: mark(p.format(session=wildcards.session)) for name, p in patterns.items()}
