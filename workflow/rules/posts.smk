# Needs the dumps in `inputs`. Makes `posts/{month}.parquet` and the tables in `ingest/`.

INDEXES = [f"{WORK}/dumps/{batch}.json" for batch in plan.batches]


def catalog():
    if not settings.inputs:
        sys.exit("Error: this target needs `inputs` in the config.")
    return checkpoints.catalog_months.get().output.catalog


def month_files(*periods):
    return [f"{RESULTS}/posts/{month}.parquet" for month in plan.months(catalog(), *periods)]


def month_entry(wildcards):
    return read_catalog(catalog())["months"][wildcards.month]


localrules:
    catalog_months,
    account_for_records,


rule posts:
    input:
        f"{RESULTS}/ingest",


if settings.synthetic:

    rule generate_demo:
        output:
            **DEMO_FILES,
        log:
            f"{LOGS}/generate_demo.log",
        threads: 1
        resources:
            **budget(1000),
        params:
            **script("generate_demo", posts=settings.synthetic.posts, seed=settings.seed),
        shell:
            RUN_SCRIPT


rule read_dumps:
    input:
        generated=plan.generated[:1],
    output:
        parts=f"{WORK}/dumps/{{batch}}.arrow",
        index=f"{WORK}/dumps/{{batch}}.json",
    log:
        f"{LOGS}/read_dumps/{{batch}}.log",
    threads: 2 if len(INDEXES) == 1 else 1
    resources:
        **budget(1200, undeclared_mb=lambda wildcards: plan.batch_mb(wildcards.batch)),
    params:
        **script(
            "read_dumps",
            sources=lambda wildcards: plan.batch(wildcards.batch),
            key=settings.pseudonym_key,
            key_digest=plan.key_digest,
            cleaning=dict(
                languages=settings.languages,
                keep_reposts=settings.keep_reposts,
                **plan.accounts,
            ),
        ),
    shell:
        RUN_SCRIPT


checkpoint catalog_months:
    input:
        indexes=INDEXES,
        parts=[index.removesuffix("json") + "arrow" for index in INDEXES],
    output:
        catalog=f"{WORK}/catalog.json",
    log:
        f"{LOGS}/catalog_months.log",
    threads: 1
    resources:
        **budget(300),
    params:
        **script("catalog_months", results=RESULTS),
    shell:
        RUN_SCRIPT


# A batch that gains a file is read again, but only the months whose digest changed are rebuilt.
rule gather_month:
    input:
        indexes=lambda wildcards: [
            ancient(f"{WORK}/dumps/{batch}.json") for batch in month_entry(wildcards)["batches"]
        ],
    output:
        posts=f"{RESULTS}/posts/{{month}}.parquet",
        tally=f"{WORK}/months/{{month}}.json",
    log:
        f"{LOGS}/gather_month/{{month}}.log",
    threads: 1
    resources:
        **budget(1000, 0.4, lambda wildcards: plan.month_mb(wildcards.month)),
    params:
        **script(
            "gather_month",
            digest=lambda wildcards: month_entry(wildcards)["digest"],
            segment=settings.segment,
        ),
    shell:
        RUN_SCRIPT


rule account_for_records:
    input:
        indexes=INDEXES,
        posts=lambda _: month_files(),
        tallies=lambda _: [f"{WORK}/months/{month}.json" for month in plan.months(catalog())],
    output:
        ingest=directory(f"{RESULTS}/ingest"),
    log:
        f"{LOGS}/account_for_records.log",
    threads: 1
    resources:
        **budget(300),
    params:
        **script("account_for_records", hidden=plan.hidden),
    shell:
        RUN_SCRIPT
