from disguise.annotation.proxy import PROXY

# An annotation is tracked by a digest of its content. File times would miss an edit made during
# a render, and an older file copied in.


rule import_annotation:
    input:
        index_file=paths.INDEX,
        chains=paths.CHAINS,
        remnants=paths.REMNANTS,
        camera=paths.CAMERA,
        proposal=paths.PROPOSAL,
    output:
        faces=paths.FACES,
        non_faces=paths.NON_FACES,
    log:
        "logs/annotations/{session}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(1500),
    params:
        version=10,
        annotation=annotation_path,
        digest=annotation_digest,
        others=SETTINGS.others,
        detector=SETTINGS.detection.detector,
    shell:
        "python -m disguise.stage import_annotation --log {log:q} --index {input.index_file:q}"
        " --chains {input.chains:q} --remnants {input.remnants:q} --proposal {input.proposal:q}"
        " --camera {input.camera:q} --annotation {params.annotation:q} --digest {params.digest}"
        " --others {params.others} --detector {params.detector} --output {output.faces:q}"
        " --left-out {output.non_faces:q}"


rule proxy:
    """The copy that `disguise annotate` plays. No other rule needs it."""
    input:
        video=source_video,
        index_file=paths.INDEX,
    output:
        proxy=PROXY,
    log:
        "logs/proxy/{session}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **needs(1000, minutes_an_hour=15),
    params:
        version=1,
    shell:
        "python -m disguise.stage proxy --log {log:q} --video={input.video:q}"
        " --index {input.index_file:q} --output {output.proxy:q}"


rule sessions_table:
    input:
        indexes=each_session(paths.INDEX),
        faces=each_session(paths.FACES),
    output:
        table=paths.SESSIONS_TABLE,
    log:
        "logs/sessions_table.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(1000),
    params:
        version=1,
        reviewed=reviewed_sessions,
    shell:
        "python -m disguise.stage sessions_table --log {log:q} --reviewed {params.reviewed:q}"
        " --output {output.table:q}"


rule unusable_rows:
    """With --keep-going the good rows of sessions.tsv run, and this job fails for the others."""
    output:
        never="results/unusable_rows",
    log:
        "logs/unusable_rows.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(100),
    params:
        problems=lambda wildcards: STUDY.problems,
    shell:
        "printf '%s\\n' {params.problems:q} | tee {log:q} >&2; exit 1"
