# All that reads pixels for the evaluation. The tables in evaluate.smk read only what these store.


UNTOUCHED_PART = f"{PARTS}/untouched.{{part}}.mp4"
FEATURES_PART = [f"{PARTS}/features.{{method}}.{{part}}.{kind}" for kind in ("parquet", "npz")]
QUICK = 3  # these stages cost less a frame, so their parts are so many times longer
FEATURES_MINUTES = 200 / EVALUATION.stride * (1 if DETECTOR == "centerface" else 10)


rule untouched:
    """The control for what encoding alone does. It shows the real face, so it is private."""
    input:
        video=source_video,
        index_file=paths.INDEX,
        parts=parts_of(UNTOUCHED_PART, longer=QUICK),
    output:
        video=evaluated.UNTOUCHED,
    log:
        "logs/untouched/{session}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **needs(1000, minutes_an_hour=20),
    params:
        version=1,
        part=part_name,
    shell:
        "python -m disguise.stage untouched --log {log:q} --video={input.video:q}"
        " --index {input.index_file:q} --output {output.video:q}"
        " --part {params.part} --parts {input.parts:q}"


use rule untouched as untouched_part with:
    output:
        video=temp(UNTOUCHED_PART),
    log:
        "logs/untouched/{session}/{part}.log",


rule features:
    input:
        models_for("behaviour", SETTINGS.detection.detector, *SETTINGS.recognisers),
        aligner_for_photos,
        reference_clip,
        video=measured_video,
        index_file=paths.INDEX,
        plan=sampling_plan,
        rendered=render_table,
        model=method_model,
        parts=parts_of(*FEATURES_PART, longer=QUICK),
    output:
        measurements=evaluated.MEASUREMENTS,
        embeddings=evaluated.EMBEDDINGS,
    log:
        "logs/features/{session}/{method}.log",
    wildcard_constraints:
        method="|".join([ORIGINAL, UNTOUCHED, *RENDERED, *SETTINGS.external_methods]),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(FEATURES_MB, FEATURES_MINUTES, gpu_for=DETECTOR),
    params:
        version=2,
        part=part_name,
        content=external_digest,
        reference=reference_path,
        reference_content=reference_digest,
        sampling=sampling,
        detection=SETTINGS.detection.model_dump_json(),
        aligner=SETTINGS.aligner,
        recognisers=SETTINGS.recognisers,
    shell:
        "python -m disguise.stage features --log {log:q} --video={input.video:q}"
        " --index {input.index_file:q} --plan {input.plan:q} --method {wildcards.method}"
        " --rendered {input.rendered:q} --model {input.model:q} --reference {params.reference:q}"
        " --sampling {params.sampling:q} --detection {params.detection:q}"
        " --aligner {params.aligner} --recognisers {params.recognisers}"
        " --outputs {output:q}"
        " --gpus {resources.gpu} --part {params.part} --parts {input.parts:q}"


use rule features as features_part with:
    output:
        temp(FEATURES_PART),
    log:
        "logs/features/{session}/{method}.{part}.log",


rule embed_folder:
    input:
        models_for(SETTINGS.detection.detector, *SETTINGS.recognisers),
    output:
        embeddings=evaluated.FOLDER,
    log:
        "logs/embed_folder/{folder}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(2 * FEATURES_MB, minutes=120, gpu_for=DETECTOR),
    params:
        version=2,
        folder=lambda wildcards: argument(named_folder(wildcards)),
        content=lambda wildcards: content_digest(named_folder(wildcards)),
        detection=SETTINGS.detection.model_dump_json(),
        recognisers=SETTINGS.recognisers,
    shell:
        "python -m disguise.stage embed_folder --log {log:q} --kind {wildcards.folder}"
        " --folder {params.folder:q} --detection {params.detection:q}"
        " --recognisers {params.recognisers} --output {output.embeddings:q}"
        " --gpus {resources.gpu}"


rule try_detector:
    input:
        lambda wildcards: search_models(wildcards.detector),
        video=lambda wildcards: str(sample_session(wildcards).video),
        index_file=lambda wildcards: paths.INDEX.format(session=sample_session(wildcards).name),
    output:
        row=evaluated.DETECTOR_TRIAL,
    log:
        "logs/try_detector/{detector}.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **needs(3000, minutes=TRIAL_MINUTES, gpu_for=tried_detector),
    params:
        version=3,
        detection=tried_detection,
        chains=SETTINGS.chains.model_dump_json(),
        limit=EVALUATION.detector_frames,
    shell:
        "python -m disguise.stage try_detector --log {log:q} --video={input.video:q}"
        " --index {input.index_file:q} --detection {params.detection:q}"
        " --chains {params.chains:q} --limit {params.limit} --output {output.row:q}"
        " --gpus {resources.gpu}"
