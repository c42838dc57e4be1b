# Needs the dumps in `inputs`. Makes the store, `posts/{month}.parquet` and the tables in `ingest/`.

from dataclasses import asdict

LAST_SETTINGS = f"{RESULTS}/{paths.SETTINGS}"
INGEST = f"{RESULTS}/ingest/summary.json"
SHARD = f"{RESULTS}/{paths.SHARD}"
INDEX = f"{WORK}/dumps/{{batch}}.json"
INDEXES = [INDEX.format(batch=batch) for batch in plan.batches]


def catalog():
    return read_catalog(checkpoints.catalog_posts.get().output.catalog)["shards"]


def shard_files(span=None):
    return expand(SHARD, shard=shards.during(catalog(), span) if span else list(catalog()))


def export_jobs():
    return shards.export_jobs(catalog())


def counting_jobs():
    return shards.counting_jobs(catalog(), settings.buckets, plan.span(settings.corpus))


def exports():
    return expand(EXPORT.receipt, months=list(export_jobs()))


def jobs_on_posts():
    counting = counting_jobs()
    return dict(
        read_dumps=plan.batches,
        store_posts=catalog(),
        export_posts=export_jobs(),
        count_terms=counting,
        train_baseline=counting,
    )


localrules:
    record_settings,
    catalog_posts,


rule posts:
    input:
        *target("`inputs`", *[INGEST] * bool(settings.inputs)),


RECORD = stage("record_settings", uses=" ".join(Settings.model_fields))


rule record_settings:
    input:
        **RECORD.inputs(),
    output:
        settings=LAST_SETTINGS,
        receipt=RECORD.receipt,
    log:
        RECORD.log,
    threads: 1
    resources:
        **budget(300),
    params:
        command=RECORD.command,
    shell:
        RUN_SCRIPT


if settings.synthetic:
    DEMO = stage("generate_demo", uses="synthetic seed", folders=dict(labels=DEMO_LABELS))

    rule generate_demo:
        input:
            **DEMO.inputs(),
        output:
            posts=DEMO_POSTS,
            receipt=DEMO.receipt,
        log:
            DEMO.log,
        threads: 1
        resources:
            **budget(1000),
        params:
            command=DEMO.command,
        shell:
            RUN_SCRIPT


READ = stage(
    "read_dumps",
    by="batch",
    uses="languages keep_reposts keep_columns timezone accounts pseudonym_key",
    values=lambda batch: dict(sources=[*map(asdict, plan.batches[batch])]),
    reads=lambda batch: [settings.pseudonym_key, *(dump.path for dump in plan.batches[batch])],
)


rule read_dumps:
    input:
        **READ.inputs(
            generated=plan.generated[:1],
        ),
    output:
        index=INDEX,
        parts=f"{WORK}/dumps/{{batch}}.arrow",
        deletions=f"{WORK}/dumps/{{batch}}.deletions.arrow",
        receipt=READ.receipt,
    log:
        READ.log,
    threads: 2 if len(INDEXES) == 1 else 1
    resources:
        **budget(1200, size_mb=lambda wildcards: plan.batch_mb(wildcards.batch)),
    params:
        command=READ.command,
    shell:
        RUN_SCRIPT


CATALOG = stage(
    "catalog_posts",
    values=dict(inputs=[entry.path for entry in settings.inputs]),
    folders=dict(deleted=f"{RESULTS}/{paths.DELETED}"),
)


checkpoint catalog_posts:
    input:
        **CATALOG.inputs(
            indexes=INDEXES,
        ),
    output:
        catalog=f"{RESULTS}/{paths.CATALOG}",
        receipt=CATALOG.receipt,
    log:
        CATALOG.log,
    threads: 1
    resources:
        **budget(1000),
    params:
        command=CATALOG.command,
    shell:
        RUN_SCRIPT


# A batch may be read again, but only the shards whose digest has changed are rebuilt.
STORE = stage(
    "store_posts",
    by="shard",
    uses="segment",
    values=lambda shard: dict(digest=catalog()[shard]["digest"]),
)


rule store_posts:
    input:
        **STORE.inputs(
            indexes=lambda shard: [
                ancient(INDEX.format(batch=b)) for b in catalog()[shard]["batches"]
            ],
        ),
    output:
        facts=SHARD,
        texts=f"{WORK}/store/{{shard}}.texts.arrow",
        words=f"{WORK}/store/{{shard}}.words.arrow",
        tally=f"{WORK}/store/{{shard}}.json",
        receipt=STORE.receipt,
    log:
        STORE.log,
    threads: 1
    resources:
        **budget(2000),
    params:
        command=STORE.command,
    shell:
        RUN_SCRIPT


EXPORT = stage("export_posts", by="months")


rule export_posts:
    input:
        **EXPORT.inputs(
            shards=lambda months: expand(SHARD, shard=export_jobs()[months]),
        ),
    output:
        receipt=EXPORT.receipt,
    log:
        EXPORT.log,
    threads: 1
    resources:
        **budget(1200),
    params:
        command=EXPORT.command,
    shell:
        RUN_SCRIPT


ACCOUNT = stage(
    "account_for_records",
    uses=dict(corpus=True, collected_until=True) | plan.outline(settings.corpus),
    values=dict(hidden=plan.found.hidden),
    reads=plan.outline_files(settings.area_of(settings.corpus)),
    folders=dict(ingest=f"{RESULTS}/ingest"),
)


rule account_for_records:
    input:
        **ACCOUNT.inputs(
            indexes=INDEXES,
            shards=lambda: shard_files(),
        ),
    output:
        summary=INGEST,
        accounting=f"{RESULTS}/ingest/accounting.csv",
        rejects=f"{RESULTS}/ingest/rejects.csv",
        skipped=f"{RESULTS}/ingest/skipped.csv",
        daily=f"{RESULTS}/ingest/daily.csv",
        receipt=ACCOUNT.receipt,
    log:
        ACCOUNT.log,
    threads: 1
    resources:
        **budget(1000),
    params:
        command=ACCOUNT.command,
    shell:
        RUN_SCRIPT
