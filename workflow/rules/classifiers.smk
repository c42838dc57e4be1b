# Needs the vectors and a watch list. Makes `classifiers/`.

CLASSIFIERS = settings.classifiers
SCORED = [f"{folder}/embeddings" for folder in CLASSIFIERS.score]


rule classifiers:
    input:
        needs("`watch`", [f"{RESULTS}/classifiers"] if plan.watch else []),


rule cluster_terms:
    input:
        vectors=f"{RESULTS}/embeddings",
        small=f"{WORK}/small_vectors",
    output:
        clustering=directory(f"{WORK}/clustering"),
    log:
        f"{LOGS}/cluster_terms.log",
    threads: 1
    resources:
        **budget(1500, 1.5),
    params:
        **script("cluster_terms", clusters=CLASSIFIERS.clusters, seed=settings.seed, **WATCH),
    shell:
        RUN_SCRIPT


rule train_networks:
    input:
        vectors=f"{RESULTS}/embeddings",
        small=f"{WORK}/small_vectors",
        clustering=f"{WORK}/clustering",
        others=SCORED,
    output:
        classifiers=directory(f"{RESULTS}/classifiers"),
    log:
        f"{LOGS}/train_networks.log",
    threads: 5
    resources:
        **budget(1500, 1),
    params:
        **script(
            "train_networks",
            **CLASSIFIERS.model_dump(include={"folds", "epochs", "grid"}),
            seed=settings.seed,
            **WATCH,
        ),
    shell:
        RUN_SCRIPT
