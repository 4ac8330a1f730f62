"""Where things are in a study folder. `{session}` and `{method}` are Snakemake wildcards."""

from pathlib import Path

ANNOTATION = "annotations/{session}.json"
MODEL_RECEIPT = "results/models/{model}.json"

VIDEO = "results/videos/{session}/{method}.mp4"
RENDER_TABLE = "results/videos/{session}/{method}.faces.csv"
RENDER_RECORD = "results/videos/{session}/{method}.json"
SESSIONS_TABLE = "results/tables/sessions.csv"

_PRIVATE = "results/private/sessions/{session}"
INDEX = f"{_PRIVATE}/index.npz"
DETECTIONS = f"{_PRIVATE}/detections.parquet"
CAMERA = f"{_PRIVATE}/camera.npy"
CHAINS = f"{_PRIVATE}/chains.parquet"
REMNANTS = f"{_PRIVATE}/remnants.parquet"
APPEARANCE = f"{_PRIVATE}/appearance.npz"
PROPOSAL = f"{_PRIVATE}/proposal.json"
FACES = f"{_PRIVATE}/faces.parquet"
NON_FACES = f"{_PRIVATE}/non_faces.parquet"
LANDMARKS = f"{_PRIVATE}/landmarks.npy"
TRAINING_LIST = f"{_PRIVATE}/training_list.json"
FACE_SET = f"{_PRIVATE}/face_set.npz"
SWAP_MODEL = f"{_PRIVATE}/autoencoder.pt"
MESH_TRACK = f"{_PRIVATE}/mesh_track.npy"
MESH_FITTING = f"{_PRIVATE}/mesh_fitting.npz"
AUDIT = f"{_PRIVATE}/audit/{{method}}.json"
PARTS = f"{_PRIVATE}/parts"
PREVIEW = "results/private/figures/previews/{session}.png"
LOSS_CURVE = "results/figures/training/{session}.png"

PRETRAINING_SET = "results/private/pretraining/face_set.npz"
PRETRAINED_MODEL = "results/private/pretraining/autoencoder.pt"
PRETRAINING_PREVIEW = "results/private/figures/pretraining.png"
PRETRAINING_CURVE = "results/figures/pretraining.png"


def workflow_dir() -> Path:
    """The workflow: inside the package when installed from a wheel, else in the checkout."""
    package = Path(__file__).parent
    return (
        package / "_workflow"
        if (package / "_workflow").is_dir()
        else package.parents[1] / "workflow"
    )
