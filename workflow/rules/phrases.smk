# Needs the posts with points. Makes each area's models, and `phrases/{area}/`.

AREAS = [area.name for area in settings.areas]
ATLASES = [f"{WORK}/areas/{area}" for area in AREAS]
PHRASE_MAPS = [f"{RESULTS}/phrases/{area}" for area in AREAS if settings.phrases]


rule phrases:
    input:
        needs("`areas`", ATLASES + PHRASE_MAPS),


rule fit_cells:
    input:
        posts=lambda wildcards: month_files(settings.area(wildcards.area)),
    output:
        atlas=directory(f"{WORK}/areas/{{area}}"),
    log:
        f"{LOGS}/fit_cells/{{area}}.log",
    threads: 1
    resources:
        **budget(800, 5),
    params:
        **script(
            "fit_cells",
            area=lambda wildcards: plan.area(wildcards.area)
            | {"grid": settings.area(wildcards.area).grid},
            stop_words=plan.stop_words,
            segment=settings.segment,
            min_accounts=settings.min_accounts,
            seed=settings.seed,
            **settings.phrase_model.model_dump(exclude={"estimate_unsaid"}),
        ),
    shell:
        RUN_SCRIPT


rule map_phrases:
    input:
        atlas=f"{WORK}/areas/{{area}}",
    output:
        maps=directory(f"{RESULTS}/phrases/{{area}}"),
    log:
        f"{LOGS}/map_phrases/{{area}}.log",
    threads: 1
    resources:
        **budget(800, 0.5),
    params:
        **script(
            "map_phrases",
            phrases=settings.phrases,
            estimate_unsaid=settings.phrase_model.estimate_unsaid,
        ),
    shell:
        RUN_SCRIPT
