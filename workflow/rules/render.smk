RENDER_PART = [f"{PARTS}/render.{{method}}.{{part}}.{kind}" for kind in ("mp4", "parquet")]


rule videos:
    input:
        each_session(paths.VIDEO, method=SETTINGS.methods),
        paths.SESSIONS_TABLE,
        unusable_rows,


rule render:
    input:
        unpack(method_files),
        video=source_video,
        index_file=paths.INDEX,
        faces=paths.FACES,
        parts=parts_of(*RENDER_PART),
    output:
        video=paths.VIDEO,
        table=paths.RENDER_TABLE,
        record=paths.RENDER_RECORD,
    log:
        "logs/render/{session}/{method}.log",
    wildcard_constraints:
        method="|".join(get_args(MethodName)),
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **needs(1500, minutes_an_hour=45, gpu_for=drawing_network),
    params:
        version=3,
        part=part_name,
        digest=annotation_digest,
    shell:
        "python -m disguise.stage render --log {log:q} --video={input.video:q}"
        " --index {input.index_file:q} --faces {input.faces:q} --method {wildcards.method}"
        " --model {input.model:q} --landmarks {input.landmarks:q} --outputs {output:q}"
        " --gpus {resources.gpu} --part {params.part} --parts {input.parts:q}"


use rule render as render_part with:
    output:
        temp(RENDER_PART),
    log:
        "logs/render/{session}/{method}.{part}.log",
