# What the renderer needs from each method's own rules.

METHOD_FILES = {
    "autoencoder": {"model": paths.SWAP_MODEL, "landmarks": paths.LANDMARKS},
    "mesh": {"model": paths.MESH_FITTING, "landmarks": paths.MESH_TRACK},
}


def method_files(wildcards):
    patterns = METHOD_FILES.get(wildcards.method, {})
    return {
        role: patterns[role].format(session=wildcards.session) if role in patterns else []
        for role in ("model", "landmarks")
    }


def drawing_network(wildcards):
    """The paper's networks take most of a second for each face on a CPU. `light` needs no card."""
    heavy = wildcards.method == "autoencoder" and not AUTOENCODER.light
    return "autoencoder" if heavy else None
