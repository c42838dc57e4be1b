# Needs the buckets' counts and a watch list. Makes `warnings/`.

WARNINGS = [f"{RESULTS}/warnings"] if plan.watch else []


rule warnings:
    input:
        needs("`watch`", WARNINGS),


# The snapshots outlive a rerun in work/snapshots/, so that an append solves only its own buckets.
rule follow_terms:
    input:
        buckets=bucket_files,
    output:
        trail=f"{WORK}/snapshots.json",
    log:
        f"{LOGS}/follow_terms.log",
    threads: 1
    resources:
        **budget(1200, 0.5),
    params:
        **script("follow_terms", history=settings.warnings.history, seed=settings.seed),
    shell:
        RUN_SCRIPT


rule raise_warnings:
    input:
        trail=f"{WORK}/snapshots.json",
        buckets=bucket_files,
    output:
        warnings=directory(f"{RESULTS}/warnings"),
    log:
        f"{LOGS}/raise_warnings.log",
    threads: 4
    resources:
        **budget(800, 0.3),
    params:
        **script(
            "raise_warnings",
            bars=settings.warnings.model_dump(exclude={"history"}),
            bucket=settings.bucket,
            **WATCH,
        ),
    shell:
        RUN_SCRIPT
