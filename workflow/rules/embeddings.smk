# Needs the posts. Makes `embeddings/{bucket}.bin`, `movers/` and `quality/`.

EMBEDDINGS = settings.embeddings
WEIGHTS = EMBEDDINGS.model_dump(include={"ridge", "symmetry", "smoothing"})
CORPUS_AREA = plan.area(settings.corpus.area)
WATCH = dict(watch=plan.watch, segment=settings.segment)


def bucket_days(wildcards):
    return plan.buckets(catalog())[wildcards.bucket]


def bucket_files(_):
    return [f"{WORK}/buckets/{bucket}.arrow" for bucket in plan.buckets(catalog())]


rule embeddings:
    input:
        f"{RESULTS}/embeddings",
        f"{RESULTS}/quality/similarity.csv",
        f"{RESULTS}/movers/terms.csv",


rule count_pairs:
    input:
        posts=lambda wildcards: sorted(
            {f"{RESULTS}/posts/{day[:7]}.parquet" for day in bucket_days(wildcards)}
        ),
    output:
        counts=f"{WORK}/buckets/{{bucket}}.arrow",
    log:
        f"{LOGS}/count_pairs/{{bucket}}.log",
    priority: 1  # the vectors' chain of jobs is the longest
    threads: 1
    resources:
        **budget(600, 12),
    params:
        **script(
            "count_pairs",
            start=lambda wildcards: bucket_days(wildcards)[0],
            end=lambda wildcards: bucket_days(wildcards)[-1],
            area=CORPUS_AREA,
            window=EMBEDDINGS.window,
            stop_words=plan.stop_words,
        ),
    shell:
        RUN_SCRIPT


rule weigh_pairs:
    input:
        buckets=bucket_files,
    output:
        ppmi=directory(f"{WORK}/ppmi"),
    log:
        f"{LOGS}/weigh_pairs.log",
    threads: 4
    resources:
        **budget(1000, 1),
    params:
        **script(
            "weigh_pairs",
            vocabulary=EMBEDDINGS.vocabulary,
            min_count=EMBEDDINGS.min_count,
            min_accounts=settings.min_accounts,
            seed=settings.seed,
            **WATCH,
        ),
    shell:
        RUN_SCRIPT


SOLVER = dict(weights=WEIGHTS, sweeps=EMBEDDINGS.sweeps, seed=settings.seed)


rule align_vectors:
    input:
        ppmi=f"{WORK}/ppmi",
    output:
        vectors=directory(f"{RESULTS}/embeddings"),
    log:
        f"{LOGS}/align_vectors.log",
    threads: 8
    resources:
        **budget(1500, 2),
    params:
        **script("align_vectors", dimensions=EMBEDDINGS.dimensions, for_gensim=True, **SOLVER),
    shell:
        RUN_SCRIPT


use rule align_vectors as align_small_vectors with:
    output:
        vectors=directory(f"{WORK}/small_vectors"),
    log:
        f"{LOGS}/align_small_vectors.log",
    params:
        **script("align_vectors", dimensions=10, for_gensim=False, **SOLVER),


rule find_movers:
    input:
        vectors=f"{RESULTS}/embeddings",
    output:
        movers=f"{RESULTS}/movers/terms.csv",
    log:
        f"{LOGS}/find_movers.log",
    threads: 1
    resources:
        **budget(500, 1),
    params:
        **script("find_movers"),
    shell:
        RUN_SCRIPT


SIMILARITY = dict(sets=EMBEDDINGS.similarity_sets, stamps=plan.stamps(*EMBEDDINGS.similarity_sets))


rule train_baseline:
    input:
        counts=f"{WORK}/buckets/{{bucket}}.arrow",
    output:
        vectors=directory(f"{WORK}/baseline/{{bucket}}"),
    log:
        f"{LOGS}/train_baseline/{{bucket}}.log",
    threads: 1
    resources:
        **budget(600, 10),
    params:
        **script(
            "train_baseline",
            seed=settings.seed,
            **EMBEDDINGS.model_dump(include={"dimensions", "window", "min_count"}),
        ),
    shell:
        RUN_SCRIPT


rule score_similarity:
    input:
        vectors=f"{RESULTS}/embeddings",
        baselines=lambda _: [
            f"{WORK}/baseline/{bucket}"
            for bucket in plan.buckets(catalog())
            if EMBEDDINGS.baseline
        ],
    output:
        scores=f"{RESULTS}/quality/similarity.csv",
    log:
        f"{LOGS}/score_similarity.log",
    threads: 1
    resources:
        **budget(600),
    params:
        **script("score_similarity", **SIMILARITY),
    shell:
        RUN_SCRIPT
