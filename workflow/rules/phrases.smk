# Needs the posts with points. Makes each area's models, and `phrases/{area}/`.

ATLAS = f"{RESULTS}/{paths.ATLAS}"
PHRASE_LIST = f"{RESULTS}/phrases/{{area}}/_phrases.csv"
AREAS = [area.name for area in settings.areas]
ATLASES = expand(ATLAS, area=AREAS)
PHRASE_MAPS = expand(PHRASE_LIST, area=AREAS if settings.phrases else [])


def area_shards(area):
    return shard_files(plan.span(settings.area(area)))


rule phrases:
    input:
        *target("`areas`", *ATLASES, *PHRASE_MAPS),


FIT = stage(
    "fit_cells",
    by="area",
    uses=lambda area: plan.one("areas", area)
    | dict.fromkeys(["timezone", "stop_words", "min_accounts", "seed"], True)
    | dict(
        phrase_model={
            "smoothing",
            "frequent_stop_words",
            "cell_weight",
            "area_words",
            "account_limit",
        }
    ),
    reads=lambda area: plan.outline_files(settings.area(area)),
)


rule fit_cells:
    input:
        **FIT.inputs(
            shards=area_shards,
        ),
    output:
        atlas=ATLAS,
        evaluation=f"{WORK}/areas/{{area}}/evaluation.csv",
        receipt=FIT.receipt,
    log:
        FIT.log,
    threads: 1
    resources:
        **budget(2000),
    params:
        command=FIT.command,
    shell:
        RUN_SCRIPT


MAP_PHRASES = stage(
    "map_phrases",
    by="area",
    uses="phrases phrase_model.estimate_unsaid",
    folders=dict(maps=f"{RESULTS}/phrases/{{area}}"),
)


rule map_phrases:
    input:
        **MAP_PHRASES.inputs(
            shards=area_shards,
            atlas=ATLAS,
            evaluation=f"{WORK}/areas/{{area}}/evaluation.csv",
        ),
    output:
        phrases=PHRASE_LIST,
        evaluation=f"{RESULTS}/phrases/{{area}}/_evaluation.csv",
        receipt=MAP_PHRASES.receipt,
    log:
        MAP_PHRASES.log,
    threads: 1
    resources:
        **budget(1500),
    params:
        command=MAP_PHRASES.command,
    shell:
        RUN_SCRIPT
