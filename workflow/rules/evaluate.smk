include: "evaluation_inputs.smk"
include: "features.smk"


rule evaluate:
    input:
        EVERY_RESULT if SESSIONS else [],
        unusable_rows,


rule detection_tables:
    input:
        each_session(paths.FACES),
        each_session(paths.INDEX),
        trials=expand(evaluated.DETECTOR_TRIAL, detector=dict.fromkeys(EVALUATION.detectors)),
    output:
        evaluated.tables("table1_detectors", "table2_annotation"),
    log:
        "logs/detection_tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(1500),
    params:
        version=1,
        cohort=cohort,
        annotations=annotation_facts,
    shell:
        "python -m disguise.stage detection_tables --log {log:q} --cohort {params.cohort:q}"
        " --trials {input.trials:q}"


rule benchmark_table:
    input:
        [] if EVALUATION.benchmark else all_features(),
        folder=embedded_folder("benchmark"),
    output:
        evaluated.tables("table3_benchmark"),
        evaluated.figures("figure5_blur_recognition"),
    log:
        "logs/benchmark_table.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(2000, minutes_an_hour=0.1),
    params:
        version=1,
        cohort=cohort,
    shell:
        "python -m disguise.stage benchmark_table --log {log:q} --cohort {params.cohort:q}"
        " --folder {input.folder:q}"


rule recognition_tables:
    input:
        all_features(),
    output:
        evaluated.tables("table4_recognition", "attacks"),
        evaluated.figures("table4_recognition"),
        ranks=evaluated.RANKS,
    log:
        "logs/recognition_tables.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(4000, minutes_an_hour=0.1),
    params:
        version=2,
        cohort=cohort,
    shell:
        "python -m disguise.stage recognition_tables --log {log:q} --cohort {params.cohort:q}"
        " --ranks {output.ranks:q}"


rule best_frames:
    input:
        all_features(),
        distractors=embedded_folder("distractors"),
    output:
        evaluated.figures("figure6_rank_k"),
        evaluated.figures("figure4_blur_scales", "figure9_pairs", private=True),
        curves=evaluated.TABLE.format(name="figure6_rank_k"),
    log:
        "logs/best_frames.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(2000, minutes_an_hour=0.1),
    params:
        version=1,
        cohort=cohort,
    shell:
        "python -m disguise.stage best_frames --log {log:q} --cohort {params.cohort:q}"
        " --distractors {input.distractors:q} --curves {output.curves:q}"


rule behaviour_tables:
    input:
        all_features(),
        each_session(paths.FACES),
        ranks=evaluated.RANKS,
    output:
        evaluated.tables("table5_landmarks", "table6_gaze", "iris_and_blinks", "expression"),
        evaluated.figures("figure8_expression"),
        frames=evaluated.PER_FRAME,
    log:
        "logs/behaviour_tables.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(4000, minutes_an_hour=0.2),
    params:
        version=2,
        cohort=cohort,
    shell:
        "python -m disguise.stage behaviour_tables --log {log:q} --cohort {params.cohort:q}"
        " --ranks {input.ranks:q} --output {output.frames:q}"


rule write_report:
    input:
        paths.SESSIONS_TABLE,
        evaluated.tables(*TABLES),
        evaluated.figures(*(name for name in FIGURES if name != "tradeoff")),
        receipts=expand(paths.MODEL_RECEIPT, model=needed_models()),
    output:
        evaluated.figures("tradeoff"),
        page=evaluated.REPORT,
    log:
        "logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(1000),
    params:
        version=1,
        methods=EVALUATED,
        settings=reported_settings,
    shell:
        "python -m disguise.stage report --log {log:q} --methods {params.methods}"
        " --receipts {input.receipts:q} --settings {params.settings:q} --output {output.page:q}"
