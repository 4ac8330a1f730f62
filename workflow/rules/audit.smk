AUDIT_PART = f"{PARTS}/audit.{{method}}.{{part}}.parquet"


rule audit:
    input:
        each_session(paths.AUDIT, method=SETTINGS.methods),
        unusable_rows,


rule audit_video:
    input:
        models_for(SECOND_DETECTOR.detector, "dlib"),
        video=source_video,
        index_file=paths.INDEX,
        faces=paths.FACES,
        non_faces=paths.NON_FACES,
        rendered=paths.VIDEO,
        parts=parts_of(AUDIT_PART),
    output:
        audit=paths.AUDIT,
    log:
        "logs/audit/{session}/{method}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(2000, minutes_an_hour=75),
    params:
        version=15,
        part=part_name,
        detection=SECOND_DETECTOR.model_dump_json(),
        same_person=SETTINGS.chains.same_person,
    shell:
        "python -m disguise.stage audit --log {log:q} --video={input.video:q}"
        " --index {input.index_file:q} --faces {input.faces:q} --rendered {input.rendered:q}"
        " --method {wildcards.method} --detection {params.detection:q}"
        " --same-person {params.same_person} --output {output.audit:q}"
        " --part {params.part} --parts {input.parts:q} --non-faces {input.non_faces:q}"


use rule audit_video as audit_video_part with:
    output:
        audit=temp(AUDIT_PART),
    log:
        "logs/audit/{session}/{method}.{part}.log",
