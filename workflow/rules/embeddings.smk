# Needs the store. Makes each bucket's counts, `embeddings/{bucket}.bin`, `movers/` and `quality/`.

BUCKETS = f"{WORK}/buckets/{{shard}}/index.json"
VOCABULARY = f"{WORK}/ppmi/vocabulary.arrow"
VECTORS = f"{RESULTS}/embeddings/vectors.arrow"
SMALL_VECTORS = f"{WORK}/small_vectors/vectors.arrow"
BASELINE = f"{WORK}/baseline/{{shard}}/index.json"
SIMILARITY = f"{RESULTS}/quality/similarity.csv"
MOVERS = f"{RESULTS}/movers/terms.csv"
SOLVER = "embeddings.ridge embeddings.symmetry embeddings.smoothing embeddings.sweeps seed"


def bucket_indexes():
    return expand(BUCKETS, shard=list(counting_jobs()))


rule embeddings:
    input:
        *target("`inputs`", *[VECTORS, SIMILARITY, MOVERS] * bool(settings.inputs)),


COUNT = stage(
    "count_terms",
    by="shard",
    uses=dict(bucket=True, stop_words=True, segment=True, embeddings={"window"})
    | plan.outline(settings.corpus),
    values=lambda shard: dict(span=counting_jobs()[shard]),
    reads=plan.outline_files(settings.area_of(settings.corpus)),
)


rule count_terms:
    input:
        **COUNT.inputs(
            shards=lambda shard: shard_files(counting_jobs()[shard]),
        ),
    output:
        index=BUCKETS,
        receipt=COUNT.receipt,
    log:
        COUNT.log,
    priority: 1  # the vectors' chain of jobs is the longest
    threads: 1
    resources:
        **budget(2000),
    params:
        command=COUNT.command,
    shell:
        RUN_SCRIPT


WEIGH = stage(
    "weigh_pairs",
    uses="embeddings.vocabulary embeddings.min_count watch min_accounts seed",
    folders=dict(ppmi=f"{WORK}/ppmi"),
)


rule weigh_pairs:
    input:
        **WEIGH.inputs(
            buckets=bucket_indexes,
        ),
    output:
        vocabulary=VOCABULARY,
        summary=f"{WORK}/ppmi/summary.json",
        receipt=WEIGH.receipt,
    log:
        WEIGH.log,
    priority: 1
    threads: 2
    resources:
        **budget(2000, minutes=120),
    params:
        command=WEIGH.command,
    shell:
        RUN_SCRIPT


ALIGN = stage(
    "align_vectors",
    uses=f"{SOLVER} embeddings.dimensions",
    folders=dict(folder=f"{RESULTS}/embeddings"),
)


rule align_vectors:
    input:
        **ALIGN.inputs(
            vocabulary=VOCABULARY,
        ),
    output:
        vectors=VECTORS,
        receipt=ALIGN.receipt,
    log:
        ALIGN.log,
    priority: 1
    threads: 8
    resources:
        **budget(2000, 200, minutes=120),
    params:
        command=ALIGN.command,
    shell:
        RUN_SCRIPT


ALIGN_SMALL = stage(
    "align_small_vectors",
    script="align_vectors",
    uses=SOLVER,
    values=dict(dimensions=10),
    folders=dict(folder=f"{WORK}/small_vectors"),
)


rule align_small_vectors:
    input:
        **ALIGN_SMALL.inputs(
            vocabulary=VOCABULARY,
        ),
    output:
        vectors=SMALL_VECTORS,
        receipt=ALIGN_SMALL.receipt,
    log:
        ALIGN_SMALL.log,
    priority: 1
    threads: 8
    resources:
        **budget(2000, 20, minutes=120),
    params:
        command=ALIGN_SMALL.command,
    shell:
        RUN_SCRIPT


FIND_MOVERS = stage(
    "find_movers",
)


rule find_movers:
    input:
        **FIND_MOVERS.inputs(
            vectors=VECTORS,
        ),
    output:
        movers=MOVERS,
        receipt=FIND_MOVERS.receipt,
    log:
        FIND_MOVERS.log,
    threads: 1
    resources:
        **budget(500, 1),
    params:
        command=FIND_MOVERS.command,
    shell:
        RUN_SCRIPT


TRAIN_BASELINE = stage(
    "train_baseline",
    by="shard",
    uses="embeddings.dimensions embeddings.window embeddings.min_count seed",
    folders=dict(folder=f"{WORK}/baseline/{{shard}}"),
)


rule train_baseline:
    input:
        **TRAIN_BASELINE.inputs(
            buckets=BUCKETS,
        ),
    output:
        index=BASELINE,
        receipt=TRAIN_BASELINE.receipt,
    log:
        TRAIN_BASELINE.log,
    threads: 1
    resources:
        **budget(2000, minutes=240),
    params:
        command=TRAIN_BASELINE.command,
    shell:
        RUN_SCRIPT


SCORE = stage(
    "score_similarity",
    uses="embeddings.similarity_sets",
    reads=settings.embeddings.similarity_sets,
)


rule score_similarity:
    input:
        **SCORE.inputs(
            vectors=VECTORS,
            baselines=lambda: expand(
                BASELINE, shard=[*counting_jobs()] * settings.embeddings.baseline
            ),
        ),
    output:
        scores=SIMILARITY,
        receipt=SCORE.receipt,
    log:
        SCORE.log,
    threads: 1
    resources:
        **budget(600, 1),
    params:
        command=SCORE.command,
    shell:
        RUN_SCRIPT
