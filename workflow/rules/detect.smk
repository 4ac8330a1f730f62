DETECTIONS_PART = [f"{PARTS}/{kind}.{{part}}.npy" for kind in ("detections", "camera")]
# Minutes for an hour of video, on a CPU.
DETECTOR_MINUTES = {"centerface": 60, "mtcnn": 600, "s3fd": 1800, "s3fd_modified": 1400}
DETECTOR = SETTINGS.detection.detector
DETECTION_MINUTES = 3000 if SETTINGS.detection.thorough else DETECTOR_MINUTES[DETECTOR]


rule detect:
    input:
        each_session(paths.PROPOSAL),
        unusable_rows,


rule detect_faces:
    input:
        search_models(DETECTOR),
        video=source_video,
        index_file=paths.INDEX,
        parts=parts_of(*DETECTIONS_PART),
    output:
        detections=paths.DETECTIONS,
        camera=paths.CAMERA,
    log:
        "logs/detect/{session}.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **needs(1500, DETECTION_MINUTES, gpu_for=DETECTOR),
    params:
        version=16,
        part=part_name,
        settings=SETTINGS.detection.model_dump_json(),
    shell:
        "python -m disguise.stage detect --log {log:q} --video={input.video:q}"
        " --index {input.index_file:q} --settings {params.settings:q}"
        " --outputs {output:q}"
        " --gpus {resources.gpu} --part {params.part} --parts {input.parts:q}"


use rule detect_faces as detect_faces_part with:
    output:
        temp(DETECTIONS_PART),
    log:
        "logs/detect/{session}/{part}.log",


rule link_chains:
    input:
        models_for("dlib"),
        video=source_video,
        index_file=paths.INDEX,
        detections=paths.DETECTIONS,
        camera=paths.CAMERA,
    output:
        chains=paths.CHAINS,
        appearance=paths.APPEARANCE,
        remnants=paths.REMNANTS,
    log:
        "logs/chains/{session}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **needs(1500, minutes_an_hour=25),
    params:
        version=13,
        settings=SETTINGS.chains.model_dump_json(),
        detector=SETTINGS.detection.detector,
    shell:
        "python -m disguise.stage chains --log {log:q} --video={input.video:q}"
        " --index {input.index_file:q} --detections {input.detections:q}"
        " --camera {input.camera:q} --settings {params.settings:q} --detector {params.detector}"
        " --output {output.chains:q} --appearance {output.appearance:q}"
        " --remnants {output.remnants:q}"


rule propose_subject:
    input:
        models_for(SETTINGS.detection.detector, "dlib"),
        reference_clip,
        chains=paths.CHAINS,
        appearance=paths.APPEARANCE,
    output:
        proposal=paths.PROPOSAL,
    log:
        "logs/proposal/{session}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(1500),
    params:
        version=2,
        reference=reference_path,
        reference_content=reference_digest,
        detection=SETTINGS.detection.model_dump_json(),
    shell:
        "python -m disguise.stage propose --log {log:q} --chains {input.chains:q}"
        " --appearance {input.appearance:q} --reference {params.reference:q}"
        " --detection {params.detection:q} --output {output.proposal:q}"
