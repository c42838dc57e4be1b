# Needs the vectors and a watch list. Makes `classifiers/`.

CLASSIFIERS = [f"{RESULTS}/classifiers/summary.json"] if settings.watch else []
CLUSTERING = f"{WORK}/clustering/summary.json"


rule classifiers:
    input:
        *target("`watch`", *CLASSIFIERS),


CLUSTER = stage(
    "cluster_terms",
    uses="classifiers.clusters watch seed",
    folders=dict(clustering=f"{WORK}/clustering"),
)


rule cluster_terms:
    input:
        **CLUSTER.inputs(
            vectors=VECTORS,
            small=SMALL_VECTORS,
        ),
    output:
        summary=CLUSTERING,
        receipt=CLUSTER.receipt,
    log:
        CLUSTER.log,
    priority: 1
    threads: 1
    resources:
        **budget(1500, 1.5),
    params:
        command=CLUSTER.command,
    shell:
        RUN_SCRIPT


TRAIN = stage(
    "train_networks",
    uses="classifiers.folds classifiers.epochs classifiers.grid classifiers.score watch seed",
    reads=[f"{folder}/embeddings/vectors.arrow" for folder in settings.classifiers.score],
    folders=dict(classifiers=f"{RESULTS}/classifiers"),
)


rule train_networks:
    input:
        **TRAIN.inputs(
            vectors=VECTORS,
            small=SMALL_VECTORS,
            clustering=CLUSTERING,
        ),
    output:
        summary=f"{RESULTS}/classifiers/summary.json",
        metrics=f"{RESULTS}/classifiers/metrics.csv",
        receipt=TRAIN.receipt,
    log:
        TRAIN.log,
    priority: 1
    threads: 5
    resources:
        **budget(1500, 1),
    params:
        command=TRAIN.command,
    shell:
        RUN_SCRIPT
