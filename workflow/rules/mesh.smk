include: "mesh_inputs.smk"


MESH_PART = f"{PARTS}/mesh_track.{{part}}.npy"


rule track_mesh:
    """Fitting the character is part of this job, since a job of its own would cost more time."""
    input:
        models_for("mesh_swap"),
        mesh_character_inputs,
        video=source_video,
        index_file=paths.INDEX,
        faces=paths.FACES,
        parts=parts_of(MESH_PART),
    output:
        track=paths.MESH_TRACK,
        fitting=paths.MESH_FITTING,
    log:
        "logs/mesh/{session}.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **needs(1500, minutes_an_hour=25),
    params:
        version=10,
        part=part_name,
        settings=SETTINGS.mesh.model_dump_json(),
        character=mesh_character_path,
        character_content=mesh_character_digest,
    shell:
        "python -m disguise.stage track_mesh --log {log:q} --video={input.video:q}"
        " --index {input.index_file:q} --faces {input.faces:q} --settings {params.settings:q}"
        " --character {params.character:q} --outputs {output:q}"
        " --part {params.part} --parts {input.parts:q}"


use rule track_mesh as track_mesh_part with:
    output:
        track=temp(MESH_PART),
    log:
        "logs/mesh/{session}/{part}.log",
