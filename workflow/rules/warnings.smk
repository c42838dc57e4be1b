# Needs the buckets' counts and a watch list. Makes `warnings/`.

SNAPSHOTS = f"{RESULTS}/{paths.SNAPSHOTS}"
WARNINGS = [f"{RESULTS}/warnings/summary.json"] if settings.watch else []


rule warnings:
    input:
        *target("`watch`", *WARNINGS),


# Both jobs keep what they did for the buckets before the first that has changed.
FOLLOW = stage("follow_terms", uses="warnings.history embeddings.window seed")


rule follow_terms:
    input:
        **FOLLOW.inputs(
            buckets=bucket_indexes,
        ),
    output:
        index=SNAPSHOTS,
        receipt=FOLLOW.receipt,
    log:
        FOLLOW.log,
    threads: 1
    resources:
        **budget(2000, minutes=120),
    params:
        command=FOLLOW.command,
    shell:
        RUN_SCRIPT


RAISE = stage(
    "raise_warnings",
    uses="watch warnings bucket timezone segment min_accounts",
    folders=dict(warnings=f"{RESULTS}/warnings", judgements=f"{WORK}/judgements.msgpack"),
)


rule raise_warnings:
    input:
        **RAISE.inputs(
            snapshots=SNAPSHOTS,
            ingest=INGEST,
            shards=lambda: shard_files(plan.span(settings.corpus)),
        ),
    output:
        alarms=f"{RESULTS}/warnings/alarms.csv",
        terms=f"{RESULTS}/warnings/terms.csv",
        volume=f"{RESULTS}/warnings/volume.csv",
        watch=f"{RESULTS}/warnings/watch.csv",
        summary=f"{RESULTS}/warnings/summary.json",
        receipt=RAISE.receipt,
    log:
        RAISE.log,
    threads: 1
    resources:
        **budget(2000, minutes=120),
    params:
        command=RAISE.command,
    shell:
        RUN_SCRIPT
